//! Finds the page in a reply: where its rows are, how many exist, and what comes next.

use porthole_catalog::Paging;

use super::mask::{Mask, Zone};
use super::pager::{Pager, is_paging_key};
use crate::arguments::Query;
use crate::json::{Fault, Json, Kind, Scanner, Stop};
use crate::upstream::Body;

/// A value's top level.
pub struct Outline<'a> {
    pub root: Json<'a>,
    /// How many items or members it has.
    pub count: usize,
    /// Its first members.
    pub members: Vec<Member<'a>>,
}

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub key: Json<'a>,
    pub value: Json<'a>,
    /// How many items or members the value has.
    pub count: usize,
}

impl<'a> Outline<'a> {
    /// An object with more members than this is no envelope around rows.
    pub const MAX_MEMBERS: usize = 64;

    /// Checks all of `text` in one pass.
    pub fn of(text: &'a str) -> Result<Self, Fault> {
        let mut scan = Scanner::new(text);
        Outline::scan(&mut scan).map_err(|stop| scan.fault(stop))
    }

    fn scan(scan: &mut Scanner<'a>) -> Result<Self, Stop> {
        let is_object = scan.peek() == b'{';
        let (start, mut members) = (scan.at, Vec::new());
        let mut count = if is_object { 0 } else { scan.skip(0)? };
        let mut more = is_object && scan.open(b'}', 0)?;
        while more {
            let (from, to, _) = scan.key()?;
            let (value, size) = scan.value(1)?;
            members.extend((count < Self::MAX_MEMBERS).then(|| Member {
                key: scan.between(from, to),
                value,
                count: size,
            }));
            count += 1;
            more = scan.more(b'}')?;
        }
        let root = scan.between(start, scan.at);
        scan.end().map(|()| Outline { root, count, members })
    }

    /// The member at a dotted path, and the keys that lead to it.
    pub fn at(&self, path: &str) -> Option<(Member<'a>, Vec<Json<'a>>)> {
        self.members.iter().find_map(|member| match path.strip_prefix(&*member.key.to_text())? {
            "" => Some((*member, vec![member.key])),
            rest => {
                let (found, keys) = Outline::of(member.value.text()).ok()?.at(rest.strip_prefix('.')?)?;
                Some((found, [vec![member.key], keys].concat()))
            }
        })
    }
}

pub struct Page<'a> {
    pub root: Json<'a>,
    /// The array of rows, and the keys that lead to it. A reply that has none is one row.
    pub list: Option<(Json<'a>, Vec<Json<'a>>)>,
    pub count: usize,
    pub total: Option<u64>,
    pub next: Next,
    /// The values that lead to the next page. After a cut they would skip rows.
    pub links: Vec<Json<'a>>,
}

pub enum Next {
    End,
    /// What to add to the caller's query for the next page.
    Page(Query),
    /// Rows remain, and this is why no cursor can reach them.
    Stuck(String),
}

/// What an envelope says of its paging.
#[derive(Default)]
struct Signs<'a> {
    list: Option<(Member<'a>, Vec<Json<'a>>)>,
    links: Vec<Json<'a>>,
    has_more: Option<bool>,
    total: Option<u64>,
}

impl<'a> Page<'a> {
    /// `steps` led to this page.
    pub fn find(outline: &Outline<'a>, body: &Body, pager: &Pager, steps: &Query) -> Self {
        let mut signs = Signs { total: body.total, ..Signs::default() };
        signs.read(outline, &[], body.next_link.is_some());
        let declared = pager.tool.paging.and_then(|paging| signs.declare(outline, &paging));
        let (list, count) = match signs.list {
            Some((member, keys)) => (Some((member.value, keys)), member.count),
            None if outline.root.kind() == Kind::Array => (Some((outline.root, Vec::new())), outline.count),
            None => {
                // A single row's own `next` or `total` is data.
                signs = Signs::default();
                (None, 1)
            }
        };

        let target = |link: &Json<'a>| link.get("href").or(link.get("url")).unwrap_or(*link);
        let mut onward = signs.links.iter().map(target).filter(|link| !is_end(*link)).map(Json::to_text);
        let link = body.next_link.as_deref().map(Into::into).or_else(|| onward.clone().find(|link| link.contains('?')));
        let is_silent = signs.links.is_empty() && signs.has_more.is_none() && declared.is_none() && steps.0.is_empty();
        let next = match (declared, link) {
            (Some((_, token)), _) if token.is_none_or(is_end) || signs.has_more == Some(false) => Next::End,
            (Some((param, Some(token))), _) => pager.by_token(param, &token.to_text(), steps),
            (_, Some(link)) => pager.by_link(&link, steps),
            _ if signs.has_more == Some(false) => Next::End,
            _ if onward.next().is_some() || signs.has_more == Some(true) => {
                Next::Stuck("the catalog does not say how this API pages".into())
            }
            _ if is_silent && signs.total > Some(count as u64) => {
                Next::Stuck("the reply states a larger total but no next page".into())
            }
            _ => Next::End,
        };
        let is_first_page = steps.0.is_empty() && !pager.own.0.iter().any(|pair| is_paging_key(&pair.key));
        let total = match next {
            Next::End if is_first_page && list.is_some() => signs.total.max(Some(count as u64)),
            Next::End => signs.total,
            // Some APIs count only the page.
            _ => signs.total.filter(|total| *total > count as u64),
        };
        Page { root: outline.root, list, count, total, next, links: signs.links }
    }

    /// The zone in which the rows stand.
    pub fn zone(&self, mask: &Mask) -> Zone {
        let keys = self.list.iter().flat_map(|(_, keys)| keys);
        keys.fold(mask.zone, |zone, key| zone.enter(mask.role(&key.to_text()), b'['))
    }

    pub fn rows(&self) -> impl Iterator<Item = Json<'a>> + use<'a> {
        let list = self.list.as_ref().map(|(list, _)| *list);
        list.into_iter().flat_map(Json::items).chain(list.is_none().then_some(self.root))
    }
}

fn is_end(token: Json) -> bool {
    matches!(token.text(), "null" | "false" | "0" | r#""""#)
}

impl<'a> Signs<'a> {
    /// Reads an object that `keys` lead to, and the parts of it that hold paging or rows.
    fn read(&mut self, outline: &Outline<'a>, keys: &[Json<'a>], has_link_header: bool) {
        /// As deep as `meta.pagination.links.next`.
        const MAX_DEPTH: usize = 3;
        if outline.count > Outline::MAX_MEMBERS {
            return;
        }
        let named: Vec<_> = outline.members.iter().map(|member| (Key::of(member.key.text()), *member)).collect();
        let is_row = named.iter().any(|(key, _)| *key == Key::Identity);
        let path = |member: &Member<'a>| [keys, &[member.key]].concat();
        for (key, member) in &named {
            match (key, member.value.kind()) {
                (Key::Next, _) => self.links.push(member.value),
                (Key::HasMore, Kind::Boolean) => self.has_more = Some(member.value.text() == "true"),
                (Key::Total, _) => self.total = self.total.max(member.value.to_text().parse().ok()),
                (Key::Paging | Key::Rows, Kind::Object)
                    if keys.len() < MAX_DEPTH && (*key == Key::Paging || !is_row) =>
                {
                    let (outer, Ok(inner)) = (self.list.take(), Outline::of(member.value.text())) else { continue };
                    self.read(&inner, &path(member), has_link_header);
                    self.list = outer.or(self.list.take().filter(|_| *key == Key::Rows));
                }
                _ => {}
            }
        }
        let is_paged = has_link_header || !self.links.is_empty() || self.has_more.is_some();
        let arrays: Vec<_> = named
            .iter()
            .filter(|(key, it)| it.value.kind() == Kind::Array && matches!(key, Key::Rows | Key::Other))
            .collect();
        let usual = arrays.iter().find(|(key, _)| *key == Key::Rows).filter(|_| is_paged || !is_row);
        let is_alone = named.iter().filter(|(key, _)| *key == Key::Other).count() == 1;
        let only = arrays.first().filter(|_| arrays.len() == 1 && (is_alone || is_paged || self.total.is_some()));
        // With a next page and several arrays, as in Zendesk's side loading, the first holds the rows.
        let first = arrays.first().filter(|_| is_paged);
        if let Some((_, member)) = usual.or(only.or(first).filter(|_| !is_row || has_link_header)) {
            self.list = Some((*member, path(member)));
        }
    }

    /// Applies the catalog's paging if this reply has its rows. Returns the parameter and its token.
    fn declare<'p>(&mut self, outline: &Outline<'a>, paging: &Paging<'p>) -> Option<(&'p str, Option<Json<'a>>)> {
        self.list = Some(outline.at(paging.rows).filter(|(rows, _)| rows.value.kind() == Kind::Array)?);
        let value = |path: &str| outline.at(path).map(|(member, _)| member.value);
        self.total = paging.total.and_then(value).and_then(|total| total.to_text().parse().ok()).or(self.total);
        let token = value(paging.token?);
        self.links.extend(token);
        Some((paging.param?, token))
    }
}

/// What a key of an envelope is for.
#[derive(PartialEq, Eq)]
enum Key {
    Rows,
    Next,
    HasMore,
    Total,
    /// An object of paging details.
    Paging,
    /// It makes the object a row of its own, whose arrays are its fields.
    Identity,
    /// Other things that envelopes carry.
    Envelope,
    Other,
}

impl Key {
    #[rustfmt::skip]
    fn of(key: &str) -> Key {
        // One spelling for all case styles, cut off where it is longer than any below.
        let (mut folded, mut length) = ([0; 24], 0);
        for (slot, byte) in folded.iter_mut().zip(key.bytes().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())) {
            (*slot, length) = (byte.to_ascii_lowercase(), length + 1);
        }
        match &folded[..length] {
            b"content" | b"d" | b"data" | b"embedded" | b"entries" | b"hydramember" | b"items" | b"objects" | b"records"
            | b"response" | b"result" | b"results" | b"rows" | b"value" | b"values" => Key::Rows,
            b"continuationtoken" | b"continue" | b"hydranext" | b"next" | b"nextcursor" | b"nextlink" | b"nextoffset"
            | b"nextpage" | b"nextpagetoken" | b"nextpageuri" | b"nextpageurl" | b"nextrecordsurl" | b"nexttoken"
            | b"nexturl" | b"odatanextlink" => Key::Next,
            b"hasmore" | b"hasnext" | b"hasnextpage" | b"istruncated" | b"more" => Key::HasMore,
            b"count" | b"hydratotalitems" | b"odatacount" | b"total" | b"totalcount" | b"totalelements" | b"totalentries"
            | b"totalitems" | b"totalrecords" | b"totalresults" | b"totalsize" => Key::Total,
            b"hydraview" | b"links" | b"meta" | b"metadata" | b"page" | b"pageinfo" | b"pagination" | b"paging"
            | b"responsemetadata" => Key::Paging,
            b"id" | b"key" | b"name" | b"pk" | b"slug" | b"uuid" => Key::Identity,
            b"apiversion" | b"code" | b"error" | b"errors" | b"included" | b"kind" | b"limit" | b"message" | b"object"
            | b"odatacontext" | b"offset" | b"ok" | b"previous" | b"status" | b"success" | b"warnings" => Key::Envelope,
            _ => Key::Other,
        }
    }
}
