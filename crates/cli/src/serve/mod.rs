//! `porthole serve`: the gateway in this process.
//!
//! `listen` holds the connections, and `exchange` takes each of their requests to the gateway.
//! `stdio` does both for a client that starts the command itself.

mod exchange;
mod listen;
mod signals;
mod stdio;

use std::net::{SocketAddr, ToSocketAddrs};

use anyhow::{Context, Result, ensure};
use porthole::Gateway;

use self::listen::Listener;
use crate::environment::Environment;
use crate::native::Audience;
use crate::source::{self, Source};
use crate::{terminal, token};

#[derive(clap::Args)]
pub struct Args {
    /// Where to listen. Port 0 takes any free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:3000", value_parser = address)]
    addr: SocketAddr,
    /// Speak MCP on standard input and output, with no token
    #[arg(long, conflicts_with = "addr")]
    stdio: bool,
    #[command(flatten)]
    source: source::Args,
}

fn address(text: &str) -> Result<SocketAddr> {
    let found = text.to_socket_addrs().into_iter().flatten();
    found
        .min_by_key(SocketAddr::is_ipv6)
        .context("expected an address and a port, such as 127.0.0.1:3000")
}

pub fn run(args: Args) -> Result<()> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    crate::native::heap::restart_with_small_thread_caches();
    let source = args.source.load()?;
    if let Some(report) = &source.report {
        terminal::note(&report.to_string());
    }
    if args.stdio {
        stdio::serve(source.start(Audience::Stdio)?)
    } else {
        serve_http(source, args.addr)
    }
}

fn serve_http(mut source: Source, address: SocketAddr) -> Result<()> {
    let token = token_for_this_run(&mut source.environment, address)?;
    let path = source
        .environment
        .get("MCP_PATH")
        .unwrap_or("/mcp")
        .to_owned();
    let running = source.start(Audience::Http)?;
    running.host.runtime.block_on(async {
        let listener = Listener::bind(address)?;
        greet(&format!("http://{}{path}", listener.address()?), token);
        // As a task, it runs beside the connections that it accepts.
        Ok(tokio::spawn(listener.serve(running)).await?)
    })
}

/// Adds a token to settings that would let nobody in.
fn token_for_this_run(
    environment: &mut Environment,
    address: SocketAddr,
) -> Result<Option<String>> {
    if Gateway::new(&environment.settings(), &[]).lets_anyone_in() {
        return Ok(None);
    }
    ensure!(
        address.ip().is_loopback(),
        "{address} is not a loopback address, and none of EDGE_TOKENS, MCP_TOKEN and \
         OAUTH_ISSUER is set.\n`porthole token USER` makes an entry for EDGE_TOKENS."
    );
    let (token, digest) = token::generate()?;
    environment.set("MCP_TOKEN", digest);
    Ok(Some(token))
}

/// On standard error, so that no token is kept with the audit log.
fn greet(url: &str, token: Option<String>) {
    let (about, token) = match token {
        Some(token) => (format!("{token} (for this run)"), token),
        None => ("as your settings say".into(), "YOUR_TOKEN".into()),
    };
    terminal::note(&format!(
        "Porthole is running. Ctrl-C stops it.\n\n  URL    {url}\n  Token  {about}\n\n\
         claude mcp add --transport http porthole {url} --header \"Authorization: Bearer {token}\""
    ));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_made_on_loopback_alone() {
        let start = |at: &str| token_for_this_run(&mut Environment::default(), at.parse().unwrap());
        for at in ["127.0.0.1:1", "[::1]:1"] {
            assert!(start(at).unwrap().is_some(), "{at}");
        }
        for at in ["0.0.0.0:1", "[::]:1", "192.0.2.1:1"] {
            assert!(start(at).unwrap_err().to_string().contains("EDGE_TOKENS"));
        }
    }

    #[test]
    fn a_credential_opens_any_address() {
        let mut environment = Environment::default();
        environment.set("MCP_TOKEN", "mine".into());
        let token = token_for_this_run(&mut environment, "0.0.0.0:1".parse().unwrap());
        assert_eq!(token.unwrap(), None);
        assert_eq!(environment.get("MCP_TOKEN"), Some("mine"));
    }
}
