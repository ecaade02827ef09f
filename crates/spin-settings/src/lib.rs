//! Shows Spin variables to the gateway as environment variables, with their names in upper case.
//!
//! No version of `wasi:config` links on every host, so the gateway reads its environment alone.
//! `spin.toml` plugs this component into that import.
#![cfg(target_family = "wasm")]

use bindings::{exports::wasi::cli::environment::Guest, wasi::config::store};

#[allow(unsafe_code, reason = "generated bindings")]
mod bindings {
    use super::Settings;

    wit_bindgen::generate!({ path: "../../wit/settings.wit", generate_all });
    export!(Settings);
}

struct Settings;

impl Guest for Settings {
    fn get_environment() -> Vec<(String, String)> {
        // With no settings the gateway refuses everyone. A provider's error may quote a secret.
        let mut variables = store::get_all().unwrap_or_else(|_| {
            eprintln!("porthole: Spin could not read the application's variables");
            Vec::new()
        });
        for (name, _) in &mut variables {
            name.make_ascii_uppercase();
        }
        variables
    }

    fn get_arguments() -> Vec<String> {
        Vec::new()
    }

    fn initial_cwd() -> Option<String> {
        None
    }
}
