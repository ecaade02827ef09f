//! Undoes a reply's `Content-Encoding`. The gateway asks for none, but some servers compress anyway.

use std::io::Read;

use flate2::bufread::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};

use super::unreadable::{MAX_BYTES, too_large, unreadable};
use crate::excerpt::clip;
use crate::failure::Failure;
use crate::http::Headers;

/// Grown by doubling, a buffer of this size ends exactly at the limit.
const FIRST_BYTES: usize = 1 << 15;
/// Real replies have one, or two behind a careless proxy. Each may take a pass over 32 MiB.
const MAX_CODINGS: usize = 3;

/// The body as it was before each coding in its headers was applied.
pub fn inflate(body: Vec<u8>, headers: &Headers) -> Result<Vec<u8>, Failure> {
    let lists = headers.all("content-encoding");
    let codings = Vec::from_iter(lists.flat_map(|list| list.split(',')));
    if codings.len() > MAX_CODINGS {
        return Err(unreadable(format!(
            "the reply's Content-Encoding is over the limit of {MAX_CODINGS} codings."
        )));
    }
    codings.into_iter().try_rfold(body, undo)
}

fn undo(packed: Vec<u8>, coding: &str) -> Result<Vec<u8>, Failure> {
    let decoder: Box<dyn Read> = match &*coding.trim().to_ascii_lowercase() {
        _ if packed.is_empty() => return Ok(packed),
        "" | "identity" => return Ok(packed),
        "gzip" | "x-gzip" => Box::new(MultiGzDecoder::new(&packed[..])),
        // The standard wraps `deflate` in zlib, and some servers do not.
        "deflate" if has_zlib_header(&packed) => Box::new(ZlibDecoder::new(&packed[..])),
        "deflate" => Box::new(DeflateDecoder::new(&packed[..])),
        other => {
            let other = clip(other);
            return Err(unreadable(format!(
                "the reply has Content-Encoding `{other}`; only gzip and deflate can be read."
            )));
        }
    };
    let mut within_limit = decoder.take(MAX_BYTES as u64);
    let mut inflated = Vec::with_capacity(FIRST_BYTES);
    let beyond_limit = within_limit
        .read_to_end(&mut inflated)
        .and_then(|_| within_limit.into_inner().read(&mut [0]));
    match beyond_limit {
        Ok(0) => Ok(inflated),
        Ok(_) => Err(too_large()),
        Err(error) => {
            let message = format!("the reply could not be inflated: {error}");
            Err(unreadable(message))
        }
    }
}

/// RFC 1950's two bytes name the method 8, and are a multiple of 31.
fn has_zlib_header(packed: &[u8]) -> bool {
    let header = packed.first_chunk();
    header.is_some_and(|header| header[0] & 15 == 8 && u16::from_be_bytes(*header) % 31 == 0)
}
