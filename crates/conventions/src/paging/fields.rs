//! The fields that stand around the rows of a page.

use super::glossary::Glossary;
use super::{Folded, Parameter};
use crate::matching::is_among;
use crate::words::split;

/// What a field of an envelope is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// It holds the rows, or the object that does.
    Rows,
    /// It leads to the next page, as a link or else as a token. When it is empty there is none.
    Next,
    /// It holds the next page's token. An API that can also count rows may leave it empty.
    NextToken,
    /// It holds a token, which may be the next page's or only the one that was sent.
    Token,
    /// It is true while pages remain.
    HasMore,
    /// It is true, or more than 0, where rows were left out. Otherwise it says nothing.
    Incomplete,
    /// It is true on the last page.
    IsLast,
    /// It counts the rows of the whole list.
    Total(Total),
    /// It holds this page's number.
    Page,
    /// It counts the pages.
    Pages,
    /// It says where this page starts.
    Offset,
    /// It holds the most rows in a page.
    Size,
    /// It holds an object or an array of details about paging.
    Details,
    /// It says whether the request succeeded.
    Success,
    /// It says what went wrong.
    Error,
    /// It is something else that envelopes carry.
    Trimming,
    /// It is data.
    Other,
}

/// How surely a field counts the rows of the whole list, surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Total {
    /// Like `filter_count`, beside which a `total_count` takes no account of the filters.
    Matching,
    /// Like `total_count`.
    OfRows,
    /// `count`, which may count only this page.
    Count,
    /// `total`, which may be a sum of money.
    Bare,
}

impl Total {
    /// Whether it can only be a count of all rows.
    pub fn is_sure(self) -> bool {
        self <= Total::OfRows
    }
}

/// The names of each kind of field, in small letters and with nothing between their words.
#[rustfmt::skip]
static FIELDS: Glossary<Field> = Glossary::new(&[
    (Field::Rows,
        "content d data docs edges elements embedded entries entry hits hydramember items list \
         nodes objects records resources response result results rows value values"),
    (Field::Next,
        "hydranext moretopicsurl next nexthref nextlink nextpage nextpagelink nextpagenumber \
         nextpagepath nextpageuri nextpageurl nextrecordsurl nexturi nexturl"),
    (Field::NextToken,
        "aftercursor continuation continuationtoken continue endcursor lastevaluatedkey nextafter \
         nextbatch nextcursormark nextfilename nextid nextkey nextmaxid nextoffset nextpageid \
         nextpagekey nextpageoffset nextpagestart nextskip nextstart nextstartid nextstartindex \
         nextstartingafter nextstartkey nextstreamposition"),
    (Field::Token,
        "after bookmark cursor lastid marker pagetoken paginationkey paginationtoken pagingtoken \
         resumetoken resumptiontoken scrollid scrollparam searchafter"),
    (Field::HasMore,
        "exceededtransferlimit hasnext hasnextpage istruncated more moreavailable \
         moreitemsincollection morerecords moreresult moreresults truncated"),
    (Field::Incomplete,
        "incompleteresults incompletesearch ispartial limitexceeded limitreached partialresults \
         remainingitemcount resultstruncated wastruncated"),
    (Field::IsLast, "endofstream islast islastpage last"),
    (Field::Total(Total::Matching),
        "filtercount filteredcount filteredtablerowscount recordsfiltered totalfiltered \
         totalfilteredcount"),
    (Field::Total(Total::OfRows),
        "hydratotalitems itemstotal nbhits nbresults numbermatched numfound numresults recordstotal \
         totalavailable totalcount totaldocs totalelements totalentries totalhits \
         totalitemcount totalitems totalmatches totalnumberofitems totalnumberofrecords \
         totalobjects totalrecordcount totalrecords \
         totalresultcount totalresults totalrowcount totalrows totalsetsize totalsize"),
    (Field::Total(Total::Count), "count recordcount resultcount resultscount"),
    (Field::Total(Total::Bare), "total"),
    (Field::Page, "current currentpage number page pageindex pageno pagenum pagenumber"),
    (Field::Pages, "lastpage nbpages numpages pagecount pages totalpagecount totalpages"),
    (Field::Offset, "offset retstart skip start startat startindex startrow vidoffset"),
    (Field::Size, "hitsperpage itemsperpage limit maxresults pagelen pagesize perpage size"),
    (Field::Details,
        "cursors hydraview info link links listmetadata meta metadata pageable pagecontext \
         pagedetails pageinfo pager pagination paginationinfo paging paginginfo pagy \
         responsemetadata resultinfo"),
    (Field::Success, "ok status success"),
    (Field::Error, "error errors"),
    (Field::Trimming,
        "apiversion code empty etag first generatedat included kind message msg nextsynctoken \
         numberofelements object odatacontext order prev previous previouscursor previouspage \
         prevmarker prevpage requestid resultsizeestimate self sort took traceid \
         unreachable url warnings"),
]);

impl Field {
    /// What a field of this name is for.
    pub fn named(name: &str) -> Field {
        let name = Folded::of(name);
        let known = FIELDS.meaning(name.text());
        known.unwrap_or_else(|| Field::by_its_ends(name.text()))
    }

    /// What a name is for that no table can list, such as `nextForwardToken` or `has_more_users`.
    fn by_its_ends(name: &[u8]) -> Field {
        let ends_as_token = [&b"token"[..], b"cursor", b"marker"].map(|end| name.ends_with(end));
        match name.strip_prefix(b"next") {
            Some(rest) if rest.starts_with(b"back") => Field::Trimming,
            Some(_) if ends_as_token.contains(&true) => Field::NextToken,
            _ if name.ends_with(b"nexttoken") => Field::NextToken,
            // OData puts the array's name first, unless that is `value`.
            _ if name.ends_with(b"odatanextlink") => Field::Next,
            _ if name.ends_with(b"odatacount") => Field::Total(Total::OfRows),
            _ if name.starts_with(b"hasmore") => Field::HasMore,
            _ => Field::Other,
        }
    }

    /// Whether its value may be what asks for the next page.
    pub fn may_be_token(self) -> bool {
        matches!(self, Field::Next | Field::NextToken | Field::Token)
    }

    /// Whether it belongs to an envelope, and is neither the rows nor other data.
    pub fn is_wrapping(self) -> bool {
        !matches!(self, Field::Rows | Field::Other)
    }
}

/// Whether a field is named for counting the array `rows`, as `total_users` and `user_count` are
/// for `users`.
pub fn counts(field: &str, rows: &str) -> bool {
    let (field, rows) = (Folded::of(field), Folded::of(rows));
    let (name, plural) = (field.text(), rows.text());
    let without = |word: &[u8]| name.strip_prefix(word).or(name.strip_suffix(word));
    let counted = [&b"total"[..], b"count", b"num"]
        .into_iter()
        .find_map(without);
    counted.is_some_and(|it| it == plural || Some(it) == plural.strip_suffix(b"s"))
}

/// Whether a field is named for the id of one of `many`, as `order_id` and `orderNumber` are for
/// `orders`.
pub fn is_id_of_one(field: &str, many: &str) -> bool {
    let (field, many) = (Folded::of(field), Folded::of(many));
    let endings = [("s", ""), ("es", ""), ("ies", "y")];
    endings.into_iter().any(|(plural, singular)| {
        let stem = many.text().strip_suffix(plural.as_bytes());
        let rest = stem.and_then(|it| {
            field
                .text()
                .strip_prefix(it)?
                .strip_prefix(singular.as_bytes())
        });
        rest.is_some_and(|rest| is_among("code id key name no number ref uuid", rest))
    })
}

/// The names that the parameter may have which takes the token in this field, likeliest first:
/// `next_page_token` goes to `page_token`.
pub fn parameters_for(field: &str) -> Vec<String> {
    let mut names = Vec::from_iter(without_lead(field));
    // `token` alone is more often a credential.
    let place = usize::from(names.first().is_some_and(|name| !super::is_vague(name)));
    names.insert(place, field.into());
    let is_token = split(field).any(|word| word.eq_ignore_ascii_case("token"));
    let usual = is_token.then_some("token").into_iter();
    for usual in usual.chain(["cursor", "after"]) {
        if !names.iter().any(|name| name == usual) {
            names.push(usual.into());
        }
    }
    names.retain(|name| Parameter::named(name).is_some());
    names
}

/// A name without its first word, if that only says which page is meant. It keeps its case style.
fn without_lead(field: &str) -> Option<String> {
    let mut words = split(field);
    let lead = words.next()?;
    if !["next", "end"]
        .iter()
        .any(|it| lead.eq_ignore_ascii_case(it))
    {
        return None;
    }
    let (_, rest) = field.split_once(lead)?;
    let mut rest = rest.trim_start_matches(['_', '-']).to_owned();
    if lead.starts_with(char::is_lowercase) {
        rest.get_mut(..1)?.make_ascii_lowercase();
    }
    Some(rest)
}
