//! From the `FILE` of `serve`, `call` and `sql` to a gateway in this process.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use porthole::Gateway;
use porthole::host::Host;
use porthole_catalog::{Auth, Compiled};
use porthole_import::{BaseUrlSource, Report};

use crate::environment::Environment;
use crate::native::{Audience, Native};
use crate::trust::Trust;
use crate::{check, files, import};

#[derive(clap::Args)]
#[group(id = "source")]
pub struct Args {
    /// A catalog (.toml), or an OpenAPI file or URL to import in memory
    file: String,
    /// Settings that the environment does not give [default: .env beside FILE]
    #[arg(long, value_name = "PATH")]
    env_file: Option<PathBuf>,
    #[command(flatten, next_help_heading = "For an OpenAPI description")]
    choices: import::Choices,
    /// Add the api_request tool, which reads any path: those held back or excluded too
    #[arg(long)]
    api_request: bool,
}

/// All that a gateway is made from.
pub struct Source {
    pub environment: Environment,
    /// What the import took and left, if there was one.
    pub report: Option<Report>,
    catalog: Compiled,
    api: Api,
}

/// What a catalog says of how its API is reached.
struct Api {
    base_url: Option<String>,
    base_url_setting: String,
    token_setting: String,
    takes_credential: bool,
}

/// A gateway and its host. Both last as long as the process.
#[derive(Clone, Copy)]
pub struct Running {
    pub gateway: &'static Gateway<'static>,
    pub host: &'static Native,
}

impl Args {
    pub fn load(self) -> Result<Source> {
        let path = Path::new(&self.file);
        let is_url = self.file.contains("://");
        // Never the working folder's: a client chooses that.
        let beside = Some(path.with_file_name(".env")).filter(|file| !is_url && file.is_file());
        let environment = Environment::read(self.env_file.or(beside).as_deref())?;

        let is_toml = path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        let (text, report) = if is_toml && !is_url {
            ensure!(
                self.choices == import::Choices::default() && !self.api_request,
                "{} is a catalog, and import's options are for an OpenAPI description; \
                 edit the catalog, or give its base URL as a setting",
                self.file
            );
            (files::read_text(path)?, None)
        } else {
            let trust = Trust::read(&environment)?;
            let import = import::in_memory(&self.file, self.choices, self.api_request, &trust)?;
            (import.catalog, Some(import.report))
        };
        // A URL's query may hold a key, so no message repeats it.
        let shown = if is_url { Path::new("import") } else { path };
        let catalog = check::compile(shown, &text)?;
        let mut source = Source {
            api: Api::of(&catalog)?,
            catalog,
            environment,
            report,
        };
        source.prefer_the_base_url_of_the_option();
        source.refuse_a_base_url_that_nobody_chose()?;
        Ok(source)
    }
}

impl Api {
    fn of(catalog: &Compiled) -> Result<Self> {
        let upstream = check::open(catalog)?.upstream;
        Ok(Api {
            base_url: upstream.base_url.map(String::from),
            base_url_setting: format!("{}_BASE_URL", upstream.prefix),
            token_setting: format!("{}_TOKEN", upstream.prefix),
            takes_credential: upstream.auth != Auth::None,
        })
    }
}

impl Source {
    /// A setting would otherwise send the credential elsewhere than the command line says.
    fn prefer_the_base_url_of_the_option(&mut self) {
        let source = self.report.as_ref().map(|report| report.base_url_source);
        if let (Some(BaseUrlSource::User), Some(url)) = (source, &self.api.base_url) {
            self.environment.set(&self.api.base_url_setting, url.into());
        }
    }

    /// A description may be published anywhere, and nobody has reviewed this import.
    fn refuse_a_base_url_that_nobody_chose(&self) -> Result<()> {
        let setting = &self.api.base_url_setting;
        let is_guessed = self.environment.get(setting).is_none()
            && (self.report.as_ref())
                .is_some_and(|report| report.base_url_source == BaseUrlSource::Description);
        // An entry of the last two may have an `upstream_token`.
        let has_credential = [&self.api.token_setting, "EDGE_TOKENS", "OAUTH_USERS"]
            .iter()
            .any(|name| self.environment.get(name).is_some());
        if is_guessed && has_credential && self.api.takes_credential {
            bail!(
                "a credential goes only to a base URL that you give, not to where the description \
                 came from.\nIf the API is there too, add --base-url {}, or set {setting}.",
                self.api.base_url.as_deref().unwrap_or("URL")
            );
        }
        Ok(())
    }

    /// What to tell a person who has named a tool, if the catalog has none of that name.
    pub fn advice_on_unknown(&self, tool: &str) -> Result<Option<String>> {
        let catalog = check::open(&self.catalog)?;
        let names = Vec::from_iter(catalog.entries().map(|entry| entry.name));
        if names.contains(&tool) {
            return Ok(None);
        }
        let mut held_back = self.report.iter().flat_map(|report| &report.held_back);
        Ok(Some(match held_back.find(|it| it.name == tool) {
            Some(it) => format!(
                "It is held back ({}). To take it: --include {tool}",
                it.reason
            ),
            None if catalog.searchable => {
                r#"To find one, call search_operations '{"query": "WORDS"}'."#.into()
            }
            None => format!("The catalog has: {}", names.join(", ")),
        }))
    }

    /// Where the API's address goes, if nothing gives one.
    fn advice_on_base_url(&self) -> Option<String> {
        let setting = &self.api.base_url_setting;
        let is_given = self.api.base_url.is_some() || self.environment.get(setting).is_some();
        let option = self.report.as_ref().map_or("", |_| " with --base-url, or");
        (!is_given).then(|| {
            format!("Give the API's address{option} as {setting}, in the environment or in .env.")
        })
    }

    /// Starts the gateway, or names every bad setting that it would read.
    pub fn start(self, audience: Audience) -> Result<Running> {
        let advice = self.advice_on_base_url();
        let settings = Box::leak(Box::new(self.environment.settings()));
        let gateway = Box::leak(Box::new(Gateway::new(settings, self.catalog.bytes.leak())));
        let is_http = matches!(audience, Audience::Http);
        let host = Native::start(&self.environment, audience)?;
        let mut faults = gateway.check_tools();
        if is_http {
            faults.extend(gateway.check_http());
            // One person's bad entry need not keep the others out.
            for entry in gateway.check_entries() {
                host.warn(&entry);
            }
        }
        faults.extend(advice);
        ensure!(faults.is_empty(), "{}", faults.join("\n"));
        Ok(Running { gateway, host })
    }
}
