//! The query parameters that choose a page.

use super::Folded;
use super::glossary::Glossary;
use crate::words::words;

/// What a query parameter does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    /// It takes a page's number.
    Page,
    /// It takes the number of rows to pass over, or that of the first row.
    Offset,
    /// It takes the most rows in a page.
    Size,
    /// It takes a value that the page before gave.
    Token,
    /// It takes a row's id, or a token, and asks for what follows it.
    After,
    /// It takes a row's id, and asks for lower ones.
    Below,
    /// It takes the fields to order by.
    Order,
}

/// The names of each kind of parameter, in small letters and with nothing between their words.
#[rustfmt::skip]
static PARAMETERS: Glossary<Parameter> = Glossary::new(&[
    (Parameter::Page,
        "current p page paged pageidx pageno pagenr pagenum paginationpage"),
    (Parameter::Offset,
        "firstresult from limitstart offset ofs pageoffset pagestart paginationoffset \
         paginationstart recordoffset resultoffset retstart rowoffset skip skipcount skiprows \
         start startat startindex startoffset startposition startrecord startrow \
         sysparmoffset vidoffset"),
    (Parameter::Size,
        "count first hitsperpage itemsperpage length limit limitpagelength max maxcount maxitems \
         maxkeys maxrecords maxresultcount maxresults maxrows num pagelen pagelength \
         pagelimit paginationlimit per perpage ps resultrecordcount \
         resultsperpage retmax rows size sysparmlimit take top"),
    (Parameter::Token,
        "bookmark continuation continuationtoken cursormark exclusivestartkey marker next nextkey \
         nextmarker nextpage nextpagekey pageinfo pagekey paginationkey paginationtoken pagingtoken \
         position resumetoken resumptiontoken scrollid scrollparam searchafter skiptoken \
         startfilename startingtoken startkey starttoken streamposition token"),
    (Parameter::After,
        "after aftercursor afterid fromid idafter lastid pageafter since sinceid startafter \
         startid startingafter"),
    (Parameter::Below, "before beforeid idbefore maxid untilid"),
    (Parameter::Order, "order orderby ordering sort sortby"),
]);

/// Names that keep their meaning after any prefix, as in `apcontinue` and `criteria[pageSize]`.
const ENDINGS: [(&str, Parameter); 8] = [
    ("continue", Parameter::Token),
    ("cursor", Parameter::Token),
    ("nexttoken", Parameter::Token),
    ("pagetoken", Parameter::Token),
    ("currentpage", Parameter::Page),
    ("pageindex", Parameter::Page),
    ("pagenumber", Parameter::Page),
    ("pagesize", Parameter::Size),
];

impl Parameter {
    /// What a parameter of this name does, if it has to do with paging. See also [`is_vague`].
    pub fn named(name: &str) -> Option<Parameter> {
        let name = Folded::of(name);
        PARAMETERS.meaning(name.text()).or_else(|| {
            let mut endings = ENDINGS.iter();
            let (_, meaning) = endings.find(|(end, _)| name.text().ends_with(end.as_bytes()))?;
            Some(*meaning)
        })
    }
}

/// Whether APIs also give this name to something else: `size` may be a shirt's, `from` a date and
/// `token` a credential. Such a name counts only where more speaks for it.
#[rustfmt::skip]
pub fn is_vague(name: &str) -> bool {
    matches!(Folded::of(name).text(),
        b"after" | b"before" | b"count" | b"first" | b"from" | b"length" | b"max" | b"num" | b"p"
        | b"per" | b"position" | b"ps" | b"rows" | b"since" | b"size" | b"start" | b"startat"
        | b"current" | b"token")
}

/// Whether a query key is made of the words of paging alone, like `page[size]` or `$skiptoken`.
/// A next link or a cursor may send such a key to a tool that does not declare it.
pub fn is_paging_key(key: &str) -> bool {
    words(key).any(|word| is_paging_word(word.text()))
        && words(key).all(|word| is_paging_word(word.text()) || is_filler(word.text()))
}

#[rustfmt::skip]
fn is_paging_word(word: &[u8]) -> bool {
    matches!(word,
        b"after" | b"before" | b"bookmark" | b"continuation" | b"continue" | b"cursor" | b"from"
        | b"last" | b"limit" | b"marker" | b"max" | b"next" | b"offset" | b"p" | b"page"
        | b"pagelen" | b"pagesize" | b"pagetoken" | b"pagination" | b"scroll" | b"since" | b"size"
        | b"skip" | b"skiptoken" | b"start" | b"take" | b"top")
}

#[rustfmt::skip]
fn is_filler(word: &[u8]) -> bool {
    matches!(word,
        b"at" | b"ending" | b"id" | b"index" | b"info" | b"no" | b"num" | b"number" | b"per"
        | b"results" | b"starting" | b"token")
}
