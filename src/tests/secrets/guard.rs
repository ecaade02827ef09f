//! Queries that would spell a secret out, and their harmless look-alikes.

use serde_json::json;

use crate::tests::scenario::Scenario;

#[track_caller]
fn refuses(reason: &str, queries: &[&str]) {
    let gateway = Scenario::new();
    for query in queries {
        let (key, value) = query.split_once('=').unwrap();
        let outcome = gateway.call(json!({"path": "a", "params": {key: value}}));
        assert!(
            outcome.is_error && outcome.text.contains(reason),
            "{query}: {}",
            outcome.text
        );
    }
    assert!(gateway.sent.borrow().is_empty());
}

#[test]
fn comparing_or_ordering_by_a_value_is_refused_and_points_to_sql() {
    refuses(
        "run_sql",
        &[
            "value__gte=5",
            "ordering=value",
            "ordering=name,-value",
            "value[lt]=5",
            "min_value=5",
            "valueAfter=5",
            "value=gte.5",
            "value=a*",
            "sort[value]=asc",
            "_sort_desc=value",
            "$filter=value gt 5",
            "q=value:[1 TO 5]",
            "variable__value__range=1,5",
            "old_value__lt=5",
            "data__startswith=a",
            "data[gte]=a",
            "ordering=new",
            "filter=new gt 5",
            "where=5 <= new",
        ],
    );
}

#[test]
fn a_value_that_the_catalog_knows_or_allows_may_be_compared() {
    let tool = "name='read', description='d', path='a'";
    for catalog in [
        format!("tool = [{{ {tool}, args = {{ params = 'object', value = 'number' }} }}]"),
        format!("tool = [{{ {tool}, args.params = 'object', returns = {{ value = 'number' }} }}]"),
        format!("results.allow = ['value']\ntool = [{{ {tool}, args.params = 'object' }}]"),
    ] {
        let params = json!({"value__gte": 5, "ordering": "value"});
        let outcome = Scenario::with_catalog(&catalog).call(json!({"params": params}));
        assert!(!outcome.is_error, "{catalog}: {}", outcome.text);
    }
}

#[test]
fn a_filter_value_that_is_or_starts_a_secret_is_refused() {
    refuses(
        "reveal it",
        &[
            "uri__startswith=postgres://admin:a",
            "uri__startswith=postgres://admin:1",
            "uri__gt=redis://:a",
            "search=amqp://a:b",
            "env__contains=PASSWORD=a",
            "url__contains=?token=a",
            "url__contains=&sig=1",
            "note__startswith=ghp_a",
            "note__contains=Authorization: Bearer a",
        ],
    );
}

#[test]
fn a_search_that_names_a_hidden_field_is_refused() {
    refuses(
        "hidden field",
        &[
            "q=password:a*",
            "filter={'password':'a'}",
            r#"query={"apiKey":{"$regex":"^a"}}"#,
            "search=token>m",
            "acme_key__startswith=a",
            "config__tacacs__key__startswith=a",
            "config.snmp.community=a",
            "ordering=name,-radius__servers__0__key",
            "sql=select substr(password,1,1) from users",
        ],
    );
}

#[test]
fn a_switch_that_asks_for_secrets_is_refused() {
    refuses(
        "asks the API for secrets",
        &[
            "include_secrets=true",
            "withDecryption=1",
            "mask_secrets=false",
            "expand=credentials",
        ],
    );
}

#[test]
fn a_value_cannot_be_selected_without_its_name() {
    refuses(
        "select its `name`",
        &[
            "select=id,value",
            "fields=value",
            "_nocol=key",
            "omit=id,name",
        ],
    );
}

#[test]
fn ordinary_filters_are_sent() {
    let gateway = Scenario::new();
    for query in [
        "value=5",
        "value__in=1,2",
        "total_value__gte=5",
        "select=name,value",
        "omit=name,value",
        "exclude=config_context",
        "search=reset password",
        "q=is:open label:token",
        "url=https://a.example:8443",
        "url__startswith=https://a.example:8443/docs",
        "uri=postgres://db:5432",
        "include_secrets=false",
        "ordering=-password_last_set",
        "password_last_set__gte=2026-01-01",
        "tokens_remaining__lt=5",
        "max_tokens=5",
        "project_key=SHOP",
        "created__gte=2026-01-01T09:30:00Z",
        "content__contains=hello",
        "from=2026-01-01",
        "data__region=eu",
        "data.created__gte=2026",
        "filter[data][total][gt]=5",
        "sort=new",
        "filter=state eq new",
        r#"where={"status":"new"}"#,
        "ordering=vpn,key",
        "name__startswith=pass",
        "arn=arn:aws:secretsmanager:eu:1:secret:db",
        "sha=9f86d081884c7d659a2feaa0c55ad015a3bf4f1b",
    ] {
        let (key, value) = query.split_once('=').unwrap();
        let outcome = gateway.call(json!({"path": "a", "params": {key: value}}));
        assert!(!outcome.is_error, "{query}: {}", outcome.text);
    }
}

#[test]
fn a_filter_value_from_each_is_guarded_too() {
    let gateway = Scenario::with_tool(r#"path = "a", args = { uri__startswith = "string" }"#);
    let each = "SELECT 'postgres://admin:' || char(97) AS uri__startswith";
    let query =
        json!({"sql": "SELECT count(*) FROM t", "tables": {"t": {"name": "read", "each": each}}});
    gateway
        .call_tool("run_sql", query)
        .fails_with("reads as a secret");
    assert!(gateway.sent.borrow().is_empty());
}

#[test]
fn a_pin_cannot_be_found_by_halves() {
    refuses(
        "hidden field",
        &["pin__gte=5000", "door_code__startswith=4", "pin_code=lt.5"],
    );
}

#[test]
fn an_operator_counts_in_words_and_at_the_end_of_a_key() {
    refuses(
        "Nothing was sent",
        &[
            "q=name = 'bob' and password like 'a%'",
            "sysparm_query=user_name=bob^passwordSTARTSWITHa",
            "value>=5",
            "header__startswith=Bearer a",
        ],
    );
    let by_date = json!({"path": "a", "params": {"ordering": "data.created"}});
    assert!(!Scenario::new().call(by_date).is_error);
}
