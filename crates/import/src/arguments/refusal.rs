//! The parameters that belong to the gateway, or that would give a caller more than a read.

use porthole_catalog::is_reserved_header;
use porthole_conventions::credentials::names_credential;
use porthole_conventions::matching::is_among;
use porthole_conventions::overrides::{is_same_parameter, overrides_method};
use porthole_conventions::words::fold;

use crate::auth::Credential;
use crate::description::{Operation, Parameter};

/// OpenAPI says to ignore these headers as parameters.
const IGNORED_HEADERS: &str = "accept content-type authorization";
/// The fields of a reply whose value a parameter named `token` takes, to give the next page.
const PAGE_TOKENS: &str = "continuationtoken continuetoken nextpagetoken nexttoken pagetoken";

/// Judges the parameters of one operation.
pub struct Judge<'o, 'a> {
    pub operation: &'o Operation<'a>,
    pub credential: &'o Credential,
}

impl Judge<'_, '_> {
    /// Whether the gateway or the operation's own path sets this parameter.
    pub fn is_sent_anyway(&self, parameter: &Parameter) -> bool {
        let name = parameter.name;
        let is_set = match parameter.place {
            "header" => {
                is_among(IGNORED_HEADERS, name.to_ascii_lowercase()) || is_reserved_header(name)
            }
            "query" => (self.operation.fixed_pairs()).any(|(key, _)| is_same_parameter(key, name)),
            _ => false,
        };
        is_set || self.credential.is_sent_as(parameter)
    }

    /// Why the parameter is not offered, if it is not.
    pub fn refusal(&self, parameter: &Parameter) -> Option<&'static str> {
        let name = parameter.name;
        match parameter.place {
            "body" | "formData" => Some("a request body"),
            "cookie" => Some("a cookie"),
            "header" if name.eq_ignore_ascii_case("cookie") => Some("a cookie"),
            _ if overrides_method(name) => Some("can turn a GET into a write"),
            _ if self.is_credential(parameter) => Some("names a credential"),
            _ => None,
        }
    }

    /// Whether a call fails without it. Another way to sign in is not needed beside the chosen one.
    pub fn is_needed(&self, parameter: &Parameter) -> bool {
        let is_spare = self.credential.is_alternative(parameter) && self.credential.auth != "none";
        parameter.is_required() && !is_spare
    }

    fn is_credential(&self, parameter: &Parameter) -> bool {
        self.credential.is_alternative(parameter)
            || names_credential(parameter.name) && !self.takes_page_token(parameter)
    }

    fn takes_page_token(&self, parameter: &Parameter) -> bool {
        let mut fields = self
            .operation
            .reply
            .schema
            .iter()
            .flat_map(|it| it.properties());
        parameter.place == "query"
            && parameter.name.eq_ignore_ascii_case("token")
            && !parameter.is_required()
            && fields.any(|(field, _)| is_among(PAGE_TOKENS, fold(field)))
    }
}
