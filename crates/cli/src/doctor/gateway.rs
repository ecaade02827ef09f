//! The running gateway, as a client sees it.

use anyhow::{Context, Result, anyhow, bail};
use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{HeaderValue, Uri};

use super::advice;
use crate::http;
use crate::trust::Trust;

/// Enough of a reply to recognise it by.
const EXCERPT_CHARS: usize = 300;

/// An endpoint, and the token to call it with.
pub struct Gateway {
    agent: Agent,
    url: Uri,
    authorization: Option<HeaderValue>,
}

/// The answer to one message.
pub struct Answer {
    pub result: Value,
    /// What the gateway says of its settings that have no effect.
    pub notices: Vec<String>,
}

/// What a tool returned.
pub enum Outcome {
    Data(String),
    Error(String),
}

impl Gateway {
    pub fn new(url: Uri, token: Option<&str>) -> Result<Self> {
        let authorization = token
            .map(|token| HeaderValue::try_from(format!("Bearer {token}")))
            .transpose()
            .context("the token holds a character that no HTTP header can")?;
        Ok(Gateway {
            agent: http::client(&Trust::default()),
            url,
            authorization,
        })
    }

    /// Prints whether `/health` answers as Porthole does.
    pub fn check_health(&self) -> Result<()> {
        let url = with_path(&self.url, "/health")?;
        let mut reply = self
            .agent
            .get(&url)
            .call()
            .map_err(|error| self.unreachable(error))?;
        let body = reply.body_mut().read_to_vec().unwrap_or_default();
        if serde_json::from_slice::<Value>(&body).is_ok_and(|health| health["status"] == "OK") {
            println!("ok    {url} answers");
        } else {
            // A proxy may pass on the endpoint alone, so this is no reason to stop.
            println!(
                "note  {url} is not Porthole's health reply (HTTP {})",
                reply.status().as_u16()
            );
        }
        Ok(())
    }

    fn unreachable(&self, error: ureq::Error) -> anyhow::Error {
        anyhow!(
            "{} is unreachable: {error}.\nCheck that the host is running, and the URL's scheme, name and port.",
            self.url
        )
    }

    /// One JSON-RPC exchange. The gateway needs no handshake.
    pub fn request(&self, method: &str, params: Value) -> Result<Answer> {
        let mut request = self
            .agent
            .post(&self.url)
            .content_type("application/json")
            .header("porthole-doctor", "true");
        if let Some(authorization) = &self.authorization {
            request = request.header("authorization", authorization);
        }
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let mut reply = request
            .send(message.to_string())
            .map_err(|error| self.unreachable(error))?;
        let body = reply
            .body_mut()
            .read_to_vec()
            .map_err(|error| self.unreachable(error))?;
        let status = reply.status().as_u16();
        let mut answer = serde_json::from_slice::<Value>(&body).unwrap_or_default();
        if status != 200 || !answer["result"].is_object() {
            bail!(
                "{method} got HTTP {status}: {}\n{}",
                excerpt(&String::from_utf8_lossy(&body)),
                advice::for_status(status, self.authorization.is_some())
            );
        }
        let notices = reply.headers().get("porthole-notices");
        let notices = notices.and_then(|list| serde_json::from_slice(list.as_bytes()).ok());
        Ok(Answer {
            result: answer["result"].take(),
            notices: notices.unwrap_or_default(),
        })
    }

    /// Calls a tool. A tool error is an outcome; only a refusal by the gateway is an `Err`.
    pub fn call(&self, name: &str, arguments: &Value) -> Result<Outcome> {
        let params = json!({"name": name, "arguments": arguments});
        let result = self.request("tools/call", params)?.result;
        let text = result["content"][0]["text"].as_str().unwrap_or_default();
        Ok(if result["isError"] == true {
            Outcome::Error(text.into())
        } else {
            Outcome::Data(text.into())
        })
    }

    /// The JSON that a tool returns.
    pub fn read(&self, name: &str, arguments: Value) -> Result<Value> {
        match self.call(name, &arguments)? {
            Outcome::Data(text) => Ok(serde_json::from_str(&text).unwrap_or_default()),
            Outcome::Error(text) => Err(tool_failure(name, &text)),
        }
    }
}

/// A tool error, with what to do about it.
pub fn tool_failure(name: &str, text: &str) -> anyhow::Error {
    let advice = advice::for_tool_error(text);
    anyhow!("{} failed: {}\n{advice}", excerpt(name), excerpt(text))
}

/// The same origin, with another path.
pub fn with_path(url: &Uri, path: &str) -> Result<Uri> {
    Ok(ureq::http::uri::Builder::from(url.clone())
        .path_and_query(path)
        .build()?)
}

/// One line, with nothing in it that a terminal would act on.
pub fn excerpt(text: &str) -> String {
    text.chars()
        .take(EXCERPT_CHARS)
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect()
}
