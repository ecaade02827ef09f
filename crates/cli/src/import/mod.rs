//! `porthole import`: a catalog from an OpenAPI file or URL.
//!
//! The importer itself does no I/O. `folder` reads a description's files from disk and `origin`
//! fetches them, both within one `allowance` of bytes.

mod allowance;
mod folder;
mod origin;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use porthole_catalog::url::Url;
use porthole_import::{CannotUpdate, Import, Options};

use self::folder::Folder;
use self::origin::Origin;
use crate::files;
use crate::trust::Trust;

#[derive(clap::Args)]
pub struct Args {
    /// A Swagger 2.0 or OpenAPI 3 description in JSON or YAML: a file or a URL
    spec: String,
    /// Where to write the catalog
    #[arg(short, long, value_name = "CATALOG")]
    output: PathBuf,
    #[command(flatten)]
    choices: Choices,
    /// Add the api_request tool, which reads any path: those held back or excluded too
    #[arg(long)]
    api_request: bool,
    /// Replace the output and lose its edits, where importing again would keep them
    #[arg(long)]
    force: bool,
}

/// The options that `init --from` shares.
#[derive(clap::Args, Default, PartialEq)]
pub struct Choices {
    /// Take only operations with this tag, name or /path, in which * matches any run. An exact name
    /// also takes one that is held back. Repeat it, or use commas
    #[arg(long, value_name = "PATTERN", value_delimiter = ',')]
    include: Vec<String>,
    /// Leave out operations with this tag, name or /path, whatever --include says
    #[arg(long, value_name = "PATTERN", value_delimiter = ',')]
    exclude: Vec<String>,
    /// How to send API_TOKEN: bearer, token, basic, none, 'X-Api-Key: {token}' or '?key={token}'
    #[arg(long, value_name = "FORM")]
    auth: Option<String>,
    /// The API's address, used when API_BASE_URL is not set
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// A header for fetching a protected URL. It is not written to the catalog
    #[arg(short = 'H', long, value_name = "NAME: VALUE")]
    header: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let output = args.output.display();
    let refusal =
        format!("{output} was left as it is; name another output, or replace it with --force");
    let earlier = earlier_catalog(&args.output, args.force).context(refusal.clone())?;
    let source = Source::open(
        &args.spec,
        args.choices,
        args.api_request,
        &Trust::default(),
    )?;
    let import = match earlier {
        None => source.import()?,
        Some(earlier) => source.import_again(&earlier, refusal)?,
    };
    files::write_atomically(&args.output, import.catalog.as_bytes())?;
    println!("{}", import.report);
    println!(
        "Wrote {output}. Read it, then: porthole serve {output}\n\
         Or, for a WebAssembly host: porthole pack {output} -o gateway.wasm"
    );
    Ok(())
}

/// Imports, and prints the report.
pub fn catalog_text(spec: &str, choices: Choices) -> Result<String> {
    let Import { catalog, report } = in_memory(spec, choices, false, &Trust::default())?;
    println!("{report}");
    Ok(catalog)
}

/// Imports a file or a URL, and neither writes nor prints anything. The report's `base_url_source`
/// says whether the user chose the catalog's base URL.
pub fn in_memory(spec: &str, choices: Choices, api_request: bool, trust: &Trust) -> Result<Import> {
    Source::open(spec, choices, api_request, trust)?.import()
}

/// The catalog to bring up to date. Even with `force`, an unedited one keeps its tools' names.
fn earlier_catalog(output: &Path, force: bool) -> Result<Option<String>> {
    if !output.is_file() {
        return Ok(None);
    }
    let text = files::read_text(output);
    if force {
        return Ok(text.ok().filter(|text| porthole_import::is_unedited(text)));
    }
    Ok(Some(text?).filter(|text| !text.is_empty()))
}

/// A description that has been read, with all that the importer needs to know about it.
struct Source {
    text: String,
    options: Options,
    /// Its path or URL, for messages.
    shown: String,
}

impl Source {
    fn open(spec: &str, choices: Choices, api_request: bool, trust: &Trust) -> Result<Self> {
        let options = Options {
            include: choices.include,
            exclude: choices.exclude,
            auth: choices.auth,
            base_url: choices.base_url,
            api_request,
            ..Options::default()
        };
        if spec.contains("://") {
            return Self::fetch(spec, &choices.header, trust, options);
        }
        ensure!(
            choices.header.is_empty(),
            "--header is for a URL, and {spec} is a file"
        );
        Self::read(spec, options)
    }

    fn read(path: &str, mut options: Options) -> Result<Self> {
        let (text, folder) =
            Folder::open(path.as_ref()).with_context(|| format!("cannot read {path}"))?;
        if let Some(folder) = folder {
            options.neighbours = Some(Rc::new(folder));
        }
        Ok(Source {
            text,
            options,
            shown: path.into(),
        })
    }

    fn fetch(
        address: &str,
        headers: &[String],
        trust: &Trust,
        mut options: Options,
    ) -> Result<Self> {
        let asked =
            Url::parse(address.trim().split('#').next().unwrap_or_default()).map_err(|why| {
                anyhow!("the description's address {why}; send a credential with --header")
            })?;
        let shown = origin::without_query(&asked);
        let (text, origin) = Origin::open(&asked, headers, trust)
            .with_context(|| format!("cannot fetch {shown}"))?;
        // A host that only a redirect named must not become the one that gets the credential.
        let found = &origin.description;
        let is_same_host = found.authority == asked.authority && (found.https || !asked.https);
        options.fetched_from = is_same_host.then(|| found.clone());
        options.neighbours = Some(Rc::new(origin));
        Ok(Source {
            text,
            options,
            shown,
        })
    }

    fn import(&self) -> Result<Import> {
        porthole_import::import(&self.text, &self.options).with_context(|| self.failure())
    }

    /// `refusal` leads the error where the earlier catalog is the obstacle.
    fn import_again(&self, earlier: &str, refusal: String) -> Result<Import> {
        porthole_import::import_again(&self.text, &self.options, earlier).map_err(|error| {
            let is_catalogs = error.is::<CannotUpdate>();
            error.context(if is_catalogs { refusal } else { self.failure() })
        })
    }

    fn failure(&self) -> String {
        format!("cannot import {}", self.shown)
    }
}
