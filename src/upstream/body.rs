//! A reply's bytes as text: inflated, decoded, and told apart by kind.

use super::charset::{self, Decoded};
use super::inflate::inflate;
use super::unreadable::unreadable;
use crate::excerpt::clip;
use crate::failure::Failure;
use crate::form::{self, Form};
use crate::host::Fetched;
use crate::http::{Headers, MediaType};
use crate::json::Json;

/// The body of a reply, as text.
pub struct Body {
    pub text: String,
    pub form: Form,
    pub headers: Headers,
    /// The charset in which the bytes were not valid.
    misdecoded: Option<&'static str>,
}

impl Body {
    /// A body that the gateway wrote itself.
    pub fn json(text: String) -> Self {
        Body {
            text,
            form: Form::Json,
            headers: Headers::default(),
            misdecoded: None,
        }
    }

    /// Takes any status. Bytes that are no text become a sentence about them.
    pub fn read(reply: Fetched) -> Result<Self, Failure> {
        let Fetched { headers, body, .. } = reply;
        let bytes = inflate(body, &headers)?;
        let media = MediaType(headers.get("content-type").unwrap_or_default());
        let (essence, size) = (media.essence(), bytes.len());
        let declared = declared_form(&essence, &bytes);
        let Decoded { text, invalid_in } = match declared {
            Form::Binary => Decoded::default(),
            _ => charset::decode(bytes, media.parameter("charset"))?,
        };
        let seems_binary = essence.is_empty() && (invalid_in.is_some() || text.contains('\0'));
        if size > 0 && (declared == Form::Binary || seems_binary) {
            return Ok(Body::about_binary(&essence, size));
        }
        Ok(Body {
            form: form::actual(declared, &text),
            text,
            headers,
            misdecoded: invalid_in,
        })
    }

    fn about_binary(essence: &str, size: usize) -> Self {
        let kind = match essence {
            "" => "no declared type".into(),
            essence => clip(essence),
        };
        let description = format!("The reply is binary ({kind}, {size} bytes), and is not shown.");
        Body {
            form: Form::Binary,
            ..Body::json(description)
        }
    }

    /// The body of a successful reply, unless it only looks like one.
    pub fn into_data(self) -> Result<Self, Failure> {
        if let Some(charset) = self.misdecoded {
            return Err(unreadable(format!(
                "the reply is not valid {charset}: the API must declare its charset in Content-Type."
            )));
        }
        if self.text.trim_ascii_start().is_empty() {
            return Ok(Body {
                text: "null".into(),
                form: Form::Json,
                ..self
            });
        }
        if self.form == Form::Html {
            return Err(unreadable(
                "the API answered with an HTML page, not data. It may be a login page: \
                 check the base URL and the credential.",
            ));
        }
        Ok(self)
    }
}

/// Servers mislabel JSON as bytes. Any other download may be a file of keys that no rule could know.
fn declared_form(essence: &str, bytes: &[u8]) -> Form {
    let is_json = |text: &str| text.starts_with(['{', '[']) && Json::parse(text).is_ok();
    if essence == "application/octet-stream" && str::from_utf8(bytes).is_ok_and(is_json) {
        Form::Json
    } else {
        form::declared(essence)
    }
}
