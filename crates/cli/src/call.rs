//! `porthole call`: one tool call, for a person at a terminal.

use anyhow::{Context, Result, bail, ensure};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::native::Audience;
use crate::terminal::progress::Progress;
use crate::{source, terminal};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: source::Args,
    /// The tool's name
    #[arg(help_heading = None)]
    tool: String,
    /// Its arguments, such as '{"id": 7}'
    #[arg(value_name = "JSON", default_value = "{}", value_parser = object, help_heading = None)]
    arguments: Box<RawValue>,
}

/// A tool's result.
pub struct Blocks {
    pub first: String,
    pub notes: Vec<String>,
}

/// Kept as it was typed, so that a long number loses no digit.
pub fn object(text: &str) -> Result<Box<RawValue>> {
    const FORM: &str = r#"expected a JSON object, such as '{"id": 7}'"#;
    let value: Box<RawValue> = serde_json::from_str(text).context(FORM)?;
    ensure!(value.get().starts_with('{'), FORM);
    Ok(value)
}

pub fn run(args: Args) -> Result<()> {
    let blocks = call(args.source, &args.tool, args.arguments.get())?;
    terminal::show(&blocks.first)?;
    for note in &blocks.notes {
        terminal::note(note);
    }
    Ok(())
}

/// Calls a tool with arguments that are JSON text. A tool error is an error.
pub fn call(source: source::Args, tool: &str, arguments: &str) -> Result<Blocks> {
    let source = source.load()?;
    let advice = source.advice_on_unknown(tool)?;
    let running = source.start(Audience::Terminal(Progress::start().into()))?;
    let params = format!(r#"{{"name":{},"arguments":{arguments}}}"#, json!(tool));
    let message = format!(r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{params}}}"#);
    let reply = running.gateway.answer(message.as_bytes(), running.host);
    let reply: Value = serde_json::from_slice(&reply.context("the gateway gave no answer")?)?;

    if let Some(refusal) = reply["error"]["message"].as_str() {
        match advice.filter(|_| refusal.starts_with("Unknown tool")) {
            Some(advice) => bail!("{refusal}\n{advice}"),
            None => bail!("{refusal}"),
        }
    }
    let content = reply["result"]["content"].as_array().into_iter().flatten();
    let texts: Vec<_> = content.filter_map(|block| block["text"].as_str()).collect();
    if reply["result"]["isError"] == true {
        let text = texts.join("\n");
        bail!("{}", text.trim_start_matches("Error: "));
    }
    let mut texts = texts.into_iter().map(String::from);
    Ok(Blocks {
        first: texts.next().unwrap_or_default(),
        notes: texts.collect(),
    })
}
