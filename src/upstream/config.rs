//! The upstream's settings, over the catalog's defaults.

use std::sync::OnceLock;
use std::time::Duration;

use porthole_catalog::url::Url;

use crate::settings::{BadSetting, Secret, Settings};

/// Half of the minute after which clients tend to give up, so that the model gets the error.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// The settings, read when a tool first needs them.
#[derive(Default)]
pub struct Upstream(OnceLock<Result<Config, BadSetting>>);

pub(super) struct Config {
    pub base: Url,
    pub token: Option<Secret<'static>>,
    pub user_agent: String,
    pub timeout: Duration,
}

impl Upstream {
    /// The first bad setting, if there is one.
    pub fn fault(catalog: &porthole_catalog::Upstream, settings: &Settings) -> Option<BadSetting> {
        Config::read(catalog, settings).err()
    }

    pub(super) fn config(
        &self,
        catalog: &porthole_catalog::Upstream,
        settings: &Settings,
    ) -> Result<&Config, &BadSetting> {
        self.0
            .get_or_init(|| Config::read(catalog, settings))
            .as_ref()
    }
}

impl Config {
    fn read(catalog: &porthole_catalog::Upstream, settings: &Settings) -> Result<Self, BadSetting> {
        let [base_url, token, user_agent, timeout] =
            ["_BASE_URL", "_TOKEN", "_USER_AGENT", "_TIMEOUT_SECONDS"]
                .map(|suffix| [catalog.prefix, suffix].concat());
        let base = settings
            .get(&base_url)
            .or(catalog.base_url)
            .ok_or("is not set, so nothing was sent");
        let timeout = settings.seconds(&timeout)?.unwrap_or(DEFAULT_TIMEOUT);
        Ok(Config {
            base: base
                .and_then(Url::parse_base)
                .map_err(|fault| BadSetting::new(&base_url, fault))?,
            token: settings
                .line(&token)?
                .map(|token| Secret::new(token.to_owned())),
            user_agent: settings
                .line(&user_agent)?
                .unwrap_or(catalog.user_agent)
                .into(),
            timeout,
        })
    }
}
