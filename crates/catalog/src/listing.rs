//! How tools appear in `tools/list`. The search tools are described here, although the gateway
//! runs them, so that `porthole check` can state the list's size.

use porthole_conventions::matching::is_among;
use serde_json::to_string;

use crate::Catalog;

/// A tool as a client sees it.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub name: &'a str,
    pub description: &'a str,
    /// The members of the input schema's `properties`, as JSON without the braces.
    pub properties: &'a str,
    pub required: &'a [&'a str],
}

/// Clients put the whole of `tools/list` into the model's context. With its envelope it stays under 50 KB.
pub const MAX_TOOLS_LIST_BYTES: usize = 49_000;

/// The arguments that every tool takes.
const SHARED_PROPERTIES: &str = concat!(
    r#""fields":{"type":"array","items":{"type":"string"},"description":"Dotted paths to keep in each row"},"#,
    r#""cursor":{"type":"string","description":"A result's next_cursor"}"#
);

/// Every tool only reads, and its world is closed: one API, under one base URL.
const ANNOTATIONS: &str = r#"{"readOnlyHint":true,"destructiveHint":false,"openWorldHint":false}"#;

/// Words that a title writes in capitals.
const INITIALS: &str = "api csv dns gpg http id ip json sql ssh url";

/// The tool that finds operations by a question.
pub const SEARCH_OPERATIONS: Definition = Definition {
    name: "search_operations",
    description: "Finds the read operations of this API that answer a question, best first. Start here, \
                  then use describe_operation and call_operation. It matches words, so if nothing fits, \
                  leave out query to get the name of every list.",
    properties: r#""query":{"type":"string","description":"What you want to read, in plain words"}"#,
    required: &[],
};

/// The tool that shows one operation's arguments.
pub const DESCRIBE_OPERATION: Definition = Definition {
    name: "describe_operation",
    description: "Shows the arguments that one operation takes, and the fields that it returns.",
    properties: r#""name":{"type":"string","description":"A name from search_operations"}"#,
    required: &["name"],
};

/// The tool that calls an operation which is not listed.
pub const CALL_OPERATION: Definition = Definition {
    name: "call_operation",
    description: "Runs one read operation and returns the API's data.",
    properties: concat!(
        r#""name":{"type":"string","description":"A name from search_operations"},"#,
        r#""arguments":{"type":"object","additionalProperties":true,"description":"As describe_operation gives them"}"#
    ),
    required: &["name"],
};

/// The name of the tool that runs SQL.
pub const RUN_SQL: &str = "run_sql";

/// Its definition. It takes neither `fields` nor `cursor`.
pub const RUN_SQL_DEFINITION: &str = concat!(
    r#"{"name":"run_sql","title":"Run SQL","#,
    r#""description":"Answers a question about whole lists in one call. "#,
    r#"Prefer it to paging for any count, total, top ten, join or 'which have none'. "#,
    r#"Each tool's or operation's name is a table of its rows, on every page. "#,
    r#"Quote nested fields: \"site.name\". Arrays are JSON, for json_each. "#,
    r#"Amounts are numbers, sum is exact, 7/2 is 3. To see the fields: SELECT * FROM name LIMIT 1","#,
    r#""inputSchema":{"type":"object","properties":{"#,
    r#""sql":{"type":"string","description":"One SQLite SELECT"},"#,
    r#""tables":{"type":"object","additionalProperties":true,"description":"More tables: "#,
    r#"{\"t\":{\"name\":TOOL,\"arguments\":{...},\"each\":\"SELECT id AS arg FROM ...\"}}. "#,
    r#"arguments are the tool's own, so the API filters first. With the optional each, the tool "#,
    r#"is called for each row, whose columns become more arguments and columns of t."}},"#,
    r#""required":["sql"]},"#,
    r#""annotations":{"readOnlyHint":true,"destructiveHint":false,"openWorldHint":false}}"#
);

impl Definition<'_> {
    /// Its object in `tools/list`, with the arguments that every tool takes.
    pub fn to_json(&self) -> String {
        let [name, description] =
            [self.name, self.description].map(|text| to_string(text).unwrap_or_default());
        let properties = self.properties;
        let comma = if properties.is_empty() { "" } else { "," };
        let required = match self.required {
            [] => String::new(),
            names => format!(r#","required":{}"#, to_string(names).unwrap_or_default()),
        };
        let schema = format!(
            r#"{{"type":"object","properties":{{{properties}{comma}{SHARED_PROPERTIES}}}{required}}}"#
        );
        let title = to_string(&title(self.name)).unwrap_or_default();
        format!(
            r#"{{"name":{name},"title":{title},"description":{description},"inputSchema":{schema},"annotations":{ANNOTATIONS}}}"#
        )
    }
}

/// A tool's name for people: `get_user_by_id` is "Get user by ID".
fn title(name: &str) -> String {
    let words = name.split('_').filter(|word| !word.is_empty());
    let words = words.map(|word| match is_among(INITIALS, word) {
        true => word.to_ascii_uppercase(),
        false => word.to_owned(),
    });
    let mut title = Vec::from_iter(words).join(" ");
    if let Some(first) = title.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    title
}

/// The result of `tools/list` for a caller who may use every tool.
pub fn tools_list(catalog: &Catalog) -> String {
    let search = [SEARCH_OPERATIONS, DESCRIBE_OPERATION, CALL_OPERATION];
    let search = search
        .iter()
        .filter(|_| catalog.searchable)
        .map(Definition::to_json);
    let listed = Some(String::from_utf8_lossy(catalog.listed()).into_owned())
        .filter(|listed| !listed.is_empty());
    format!(
        r#"{{"tools":[{}]}}"#,
        search.chain(listed).collect::<Vec<_>>().join(",")
    )
}
