//! `porthole init`: a project that runs with `porthole serve`, or on Spin or wasmtime.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use porthole_catalog::{Upstream, url::Url};

use crate::{check, files, import, installed, pack, token};

const CATALOG: &str = "catalog.toml";
const STARTER_CATALOG: &str = include_str!("../templates/catalog.toml");
const SETTINGS: &str = include_str!("../templates/settings.env");
const GITIGNORE: &str = ".env\n.spin/\nspin-dependencies.wit\n";
/// A project's manifests are the repository's own, so that the list of settings is kept in one place.
const MANIFEST: &str = include_str!("../../../spin.toml");
const CLOUD_MANIFEST: &str = include_str!("../../../spin-cloud.toml");
const SPIN_COMPONENTS: [&str; 2] = ["spin-settings.wasm", "spin-counter.wasm"];

#[derive(clap::Args)]
#[command(mut_group("Choices", |group| group.requires("from")))]
pub struct Args {
    /// The project's folder. No file in it is overwritten
    dir: PathBuf,
    /// An OpenAPI file or URL to import, in place of the example catalog
    #[arg(long, value_name = "SPEC")]
    from: Option<String>,
    #[command(flatten)]
    choices: import::Choices,
    #[command(flatten)]
    component: installed::Component,
}

/// One file of a project.
type File = (&'static str, Vec<u8>);

pub fn run(args: Args) -> Result<()> {
    let text = match &args.from {
        Some(spec) => import::catalog_text(spec, args.choices)?,
        None => STARTER_CATALOG.to_owned(),
    };
    let compiled = check::compile(Path::new(CATALOG), &text)?;
    let upstream = check::open(&compiled)?.upstream;
    let names = setting_names(&adapt(MANIFEST, &upstream)?);
    let example = example_settings(&names);
    let (token, key) = token::generate()?;
    let settings = example.replace(
        "#EDGE_TOKENS='{}'",
        &format!(r#"EDGE_TOKENS='{{"{key}":"me"}}'"#),
    );

    let mut project: Vec<File> = vec![
        (".gitignore", GITIGNORE.into()),
        (".env.example", example.into()),
        (".env", settings.into()),
        (CATALOG, text.into()),
    ];
    // `cargo install` gives no component, and `porthole serve` needs none.
    let other_hosts = match args.component.find() {
        Ok(gateway) => {
            project.push((installed::GATEWAY, pack::pack(&gateway, &compiled.bytes)?));
            let for_spin = spin_files(&gateway, &upstream)?;
            let steps = steps_for_other_hosts(&names, !for_spin.is_empty());
            project.extend(for_spin);
            steps
        }
        Err(missing) => format!(
            "That needs nothing else. There are no files for wasmtime or Spin, since init {missing}\n\
             With it, `porthole pack {CATALOG} -o porthole.wasm` makes this project's component."
        ),
    };
    write(&args.dir, &project)?;

    let folder = args.dir.display();
    println!("Wrote {folder}. Your token, shown only this once:\n\n{token}\n");
    println!(
        "In that folder, put your API's URL and credential in .env. \
         Then serve http://127.0.0.1:3000/mcp with\n\nporthole serve {CATALOG}\n\n{other_hosts}"
    );
    Ok(())
}

/// There are none where the gateway came alone, as it does from a registry.
fn spin_files(gateway: &Path, upstream: &Upstream) -> Result<Vec<File>> {
    let mut files = vec![
        ("spin.toml", adapt(MANIFEST, upstream)?.into()),
        ("spin-cloud.toml", adapt(CLOUD_MANIFEST, upstream)?.into()),
    ];
    for name in SPIN_COMPONENTS {
        let path = gateway.with_file_name(name);
        if !path.is_file() {
            return Ok(Vec::new());
        }
        let bytes = fs::read(path).with_context(|| format!("cannot read {name}"))?;
        files.push((name, bytes));
    }
    Ok(files)
}

fn steps_for_other_hosts(settings: &[String], has_spin_files: bool) -> String {
    let options: String = settings.iter().map(|it| format!(" --env {it}")).collect();
    let wasmtime = format!("wasmtime serve -Scli --addr 127.0.0.1:3000{options} porthole.wasm");
    let spin = if has_spin_files {
        "or, with that URL's origin in SPIN_VARIABLE_API_ORIGIN too, with\n\nspin up".into()
    } else {
        let missing = SPIN_COMPONENTS.join(" and ");
        format!("There is no spin.toml: {missing} of a release archive were not found.")
    };
    format!(
        "or, as a WebAssembly component, with\n\n(set -a && . ./.env && exec {wasmtime})\n\n{spin}"
    )
}

/// The repository's manifest, for a project's files and its catalog's API.
fn adapt(manifest: &str, upstream: &Upstream) -> Result<String> {
    let mut manifest = manifest
        .replace("swapps_api_", "api_")
        .replace("\"dist/", "\"")
        .replace(
            "make build",
            "porthole pack catalog.toml --component porthole.wasm -o porthole.wasm",
        );
    let origin = match upstream.base_url {
        Some(url) => {
            manifest = manifest.replace("{ required = true }", r#"{ default = "" }"#);
            format!(
                r#"{{ default = "{}" }}"#,
                Url::parse_base(url)
                    .map_err(|fault| anyhow!(fault))?
                    .origin()
            )
        }
        None => "{ required = true }".into(),
    };
    Ok(manifest.replace(r#"{ default = "https://app.swapps.com" }"#, &origin))
}

/// Those that the manifest hands to the gateway, in lines of the form `name = "{{ name }}"`.
fn setting_names(manifest: &str) -> Vec<String> {
    manifest
        .lines()
        .filter_map(|line| line.split_once(r#" = "{{"#))
        .map(|(name, _)| name.to_uppercase())
        .collect()
}

fn example_settings(names: &[String]) -> String {
    // An empty value for either would replace the manifest's default, which names Spin's counter.
    let handed_on = names
        .iter()
        .filter(|name| !["RATE_LIMIT_URL", "RATE_LIMIT_RELAY"].contains(&name.as_str()));
    let lines: String = handed_on
        .map(|name| format!("SPIN_VARIABLE_{name}=\"${{{name}}}\"\n"))
        .collect();
    format!(
        "{SETTINGS}{lines}# Spin does not see a setting that is added down here. Put it above those lines.\n"
    )
}

fn write(dir: &Path, project: &[File]) -> Result<()> {
    for (name, _) in project {
        let path = dir.join(name);
        ensure!(
            !path.exists(),
            "{} exists already; name a new folder",
            path.display()
        );
    }
    for (name, bytes) in project {
        files::write_atomically(&dir.join(name), bytes)?;
    }
    #[cfg(unix)]
    fs::set_permissions(
        dir.join(".env"),
        std::os::unix::fs::PermissionsExt::from_mode(0o600),
    )?;
    Ok(())
}
