//! The command as a user runs it. What needs the built gateway is in tests/test_shipping.py.

use std::{fs, process::Command};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const CATALOG: &str = include_str!("../templates/catalog.toml");

struct Outcome {
    status: i32,
    out: String,
    err: String,
}

/// Runs in a new folder that holds `catalog.toml`, and checks that nothing there changes.
fn run_with(catalog: &[u8], args: &[&str]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("catalog.toml");
    fs::write(&path, catalog).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_porthole"))
        .args(args)
        .current_dir(&folder)
        .env_clear()
        .output();
    assert_eq!(fs::read(path).unwrap(), catalog);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    let output = output.unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome {
        status: output.status.code().unwrap(),
        out,
        err,
    }
}

fn run(args: &[&str]) -> Outcome {
    run_with(CATALOG.as_bytes(), args)
}

fn assert_fails(outcome: Outcome, status: i32, message: &str) {
    assert_eq!(
        (outcome.status, outcome.out.as_str()),
        (status, ""),
        "{}",
        outcome.err
    );
    assert!(outcome.err.contains(message), "{}", outcome.err);
}

fn token_and_entries(args: &[&str]) -> (String, Value) {
    let out = run(args).out;
    let line = |start| out.lines().find(|line| line.starts_with(start)).unwrap();
    (
        line("porthole_").into(),
        serde_json::from_str(line("{")).unwrap(),
    )
}

#[test]
fn check_lists_the_tools_and_their_size() {
    let Outcome { status, out, .. } = run(&["check", "catalog.toml"]);
    assert_eq!(status, 0);
    assert!(
        out.contains("get_contract    GET contracts/{id}/\n2 tools; tools/list is "),
        "{out}"
    );
}

#[test]
fn check_reads_a_catalog_as_windows_saves_it() {
    let windows = format!("\u{feff}{}", CATALOG.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [windows.as_bytes(), &utf16] {
        assert_eq!(
            run_with(saved, &["check", "catalog.toml"]).out,
            run(&["check", "catalog.toml"]).out
        );
    }
}

#[test]
fn check_names_the_place_of_an_error() {
    assert_fails(
        run_with(
            b"version = 1\n[server]\nname = 5\n",
            &["check", "catalog.toml"],
        ),
        1,
        "catalog.toml:3:8: ",
    );
    assert_fails(
        run_with(b"# caf\xe9\n", &["check", "catalog.toml"]),
        1,
        "not UTF-8",
    );
    assert_fails(
        run(&["check", "missing.toml"]),
        1,
        "cannot read missing.toml",
    );
}

#[test]
fn pack_says_where_to_get_a_component() {
    assert_fails(
        run(&["pack", "catalog.toml", "-o", "out.wasm"]),
        1,
        "release archive",
    );
}

#[test]
fn init_with_no_component_writes_a_project_for_serve() {
    let project = tempfile::tempdir().unwrap();
    let Outcome { status, out, .. } = run(&["init", project.path().to_str().unwrap()]);
    assert_eq!(status, 0);
    let (_, after) = out.split_once("\nporthole serve catalog.toml\n").unwrap();
    assert!(after.contains("release archive") && !out.contains("wasmtime serve"));
    let files = fs::read_dir(&project).unwrap();
    let mut names = Vec::from_iter(files.map(|file| file.unwrap().file_name()));
    names.sort();
    assert_eq!(
        names,
        [".env", ".env.example", ".gitignore", "catalog.toml"]
    );
}

#[test]
fn init_fails_if_the_component_that_was_named_is_missing() {
    let args = ["init", "project", "--component", "missing.wasm"];
    assert_fails(run(&args), 1, "cannot read missing.wasm");
}

#[test]
fn a_newcomers_slips_get_advice() {
    assert_fails(
        run(&["call", "catalog.toml", "x"]),
        1,
        "address as API_BASE_URL",
    );

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("api.json");
    let paths = json!({"/orders": {"get": {}}, "/logout": {"get": {"operationId": "logout"}}});
    fs::write(
        &file,
        json!({"openapi": "3.0.3", "paths": paths}).to_string(),
    )
    .unwrap();
    let file = file.to_str().unwrap();
    assert_fails(run(&["call", file, "x"]), 1, "--base-url");
    assert_fails(run(&["check", file]), 1, "porthole import");
    for (tool, advice) in [
        ("orders", "has: get_orders"),
        ("logout", "--include logout"),
    ] {
        let args = ["call", file, tool, "--base-url", "http://127.0.0.1:1"];
        assert_fails(run(&args), 1, advice);
    }
}

#[test]
fn pack_refuses_a_file_that_is_no_component() {
    let args = [
        "pack",
        "catalog.toml",
        "-o",
        "out.wasm",
        "--component",
        "catalog.toml",
    ];
    assert_fails(run(&args), 1, "not a WebAssembly component");
}

#[test]
fn a_token_is_new_each_time_and_its_entry_holds_only_its_digest() {
    let user = "Büro \"Süd\" team";
    let args = [
        "token",
        user,
        "--expires",
        "2999-01-31",
        "--tools",
        "list_*",
        "get_a,get_b",
    ];
    let (token, entries) = token_and_entries(&args);
    let key = format!("sha256:{}", hex::encode(Sha256::digest(&token)));
    assert_eq!(
        entries,
        json!({key: {"user": user, "expires": "2999-01-31", "tools": ["list_*", "get_a", "get_b"]}})
    );
    assert_ne!(token, token_and_entries(&args).0);
}

#[test]
fn an_expiry_time_is_written_in_utc() {
    let (_, entries) =
        token_and_entries(&["token", "ops", "--expires", "2999-01-31T10:00:00+02:00"]);
    assert_eq!(
        entries.as_object().unwrap().values().next().unwrap()["expires"],
        "2999-01-31T08:00:00Z"
    );
}

#[test]
fn wrong_usage_exits_with_2() {
    assert_fails(run(&[]), 2, "Usage");
    assert_fails(run(&["pack", "catalog.toml"]), 2, "--output");
    assert_fails(run(&["token", " "]), 2, "blank");
    assert_fails(
        run(&["token", "ops", "--expires", "2001-01-01"]),
        2,
        "in the past",
    );
    assert_fails(
        run(&["token", "ops", "--expires", "01/02/2999"]),
        2,
        "expected a date",
    );
    assert_fails(
        run(&["token", "ops", "--expires", "2999-01-31T10:00:00"]),
        2,
        "expected a date",
    );
    assert_fails(run(&["doctor", "localhost:3000"]), 2, "expected a URL");
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            run(&["completions", shell]).out.contains("expires"),
            "{shell}"
        );
    }
}

/// What it saves is measured by the benchmark's `soak` part.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn serve_limits_its_threads_caches_unless_the_allocator_is_tuned_already() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("catalog.toml"), CATALOG).unwrap();
    for own in [None, Some("glibc.malloc.tcache_count=3")] {
        let mut server = Command::new(env!("CARGO_BIN_EXE_porthole"))
            .args(["serve", "catalog.toml", "--stdio"])
            .current_dir(&folder)
            .env_clear()
            .envs([("API_BASE_URL", "http://127.0.0.1:9"), ("API_TOKEN", "t")])
            .envs(own.map(|it| ("GLIBC_TUNABLES", it)))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let ping = json!({"jsonrpc": "2.0", "id": 1, "method": "ping"});
        writeln!(server.stdin.as_ref().unwrap(), "{ping}").unwrap();
        let mut replies = BufReader::new(server.stdout.take().unwrap()).lines();
        assert!(replies.next().unwrap().unwrap().contains("result"));
        let environment = fs::read_to_string(format!("/proc/{}/environ", server.id())).unwrap();
        assert!(server.wait().unwrap().success());
        assert!(environment.contains(own.unwrap_or("glibc.malloc.tcache_max=128")));
    }
}
