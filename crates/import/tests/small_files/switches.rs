//! Parameters that would make a read act or show secrets, and what a tool sends by itself.

use super::*;

fn flag(name: &str) -> Value {
    query(name, json!({"type": "boolean"}))
}

fn offered(parameters: Value) -> Vec<String> {
    let args = args(parameters);
    args.as_object()
        .into_iter()
        .flatten()
        .map(|(name, _)| name.clone())
        .collect()
}

fn path_with(parameter: Value) -> Value {
    catalog(&get("/t", json!({"parameters": [parameter]})))["tool"][0]["path"].take()
}

#[test]
fn a_switch_that_acts_waits_or_reveals_is_not_offered() {
    let names = "forceRefresh sendEmail repair noCache mark_as_read delete sync wait wait_for_completion \
                 include_secrets showPassword withDecryption mask_secrets";
    let mut parameters = Vec::from_iter(names.split(' ').map(flag));
    parameters.extend([
        query("refresh", json!({"type": "string"})),
        query(
            "reload",
            json!({"type": "string", "enum": ["soft", "hard"]}),
        ),
        with(
            flag("fresh"),
            "description",
            json!("If true, triggers a new scan."),
        ),
        with(flag("X-Reveal-Secrets"), "in", json!("header")),
    ]);
    assert_eq!(offered(json!(parameters)), [""; 0]);
}

#[test]
fn a_filter_with_a_like_name_is_offered() {
    let mut parameters = [
        "deleted",
        "has_password",
        "mark_connected",
        "include_archived",
        "sync_enabled",
    ]
    .map(flag)
    .to_vec();
    parameters
        .extend(["refresh_interval", "sync_status", "trigger"].map(|it| query(it, json!({}))));
    assert_eq!(offered(json!(parameters)).len(), parameters.len());
}

#[test]
fn a_switch_that_is_on_unless_it_is_sent_is_turned_off() {
    let by_default = |name, on| query(name, json!({"type": "boolean", "default": on}));
    assert_eq!(path_with(by_default("refresh", true)), "/t?refresh=false");
    assert_eq!(
        path_with(by_default("include_secrets", true)),
        "/t?include_secrets=false"
    );
    assert_eq!(
        path_with(by_default("mask_secrets", false)),
        "/t?mask_secrets=true"
    );
    assert_eq!(path_with(by_default("mask_secrets", true)), "/t");
}

#[test]
fn an_operation_whose_switch_cannot_be_turned_off_is_not_used() {
    let refresh = query("refresh", json!({"enum": ["soft", "hard"]}));
    let paths = json!({
        "/a": {"get": {"parameters": [with(refresh, "required", json!(true))]}},
        "/b": {"get": {}},
    });
    let report = run(&spec(paths), Options::default()).report;
    assert!(
        report.unusable[0]
            .reason
            .contains("refresh cannot be turned off")
    );
}

#[test]
fn values_and_keys_that_reveal_secrets_are_not_offered() {
    let expand =
        json!({"type": "array", "items": {"type": "string", "enum": ["owner", "credentials"]}});
    let args = args(json!([
        query("expand", expand),
        query("options", object("depth reveal"))
    ]));
    assert_eq!(args["expand"]["enum"], json!(["owner"]));
    assert_eq!(args["options"]["keys"], json!({"depth": "string"}));
}

#[test]
fn another_spelling_of_a_fixed_parameter_is_not_offered() {
    let parameters = ["tenant.id", "tenant_id[]", "tenant"].map(|it| query(it, json!({})));
    let file = get("/t?tenant_id=1", json!({"parameters": parameters}));
    assert_eq!(catalog(&file)["tool"][0]["args"], json!({"tenant": "any"}));
}

#[test]
fn a_token_that_continues_a_list_is_no_credential() {
    let args = |fields| {
        let operation = json!({"parameters": [query("token", json!({}))], "responses": replies(object(fields))});
        let schemes = json!({"securitySchemes": {"a": {"type": "oauth2"}}});
        let paths = json!({"/a": {"get": operation}, "/b": {"get": {}}, "/c": {"get": {}}});
        catalog(&with(spec(paths), "components", schemes))["tool"][0]["args"].take()
    };
    assert_eq!(args("content continuation_token"), json!({"token": "any"}));
    assert_eq!(args("content author"), Value::Null);
}

#[test]
fn a_reply_only_in_a_vendors_type_is_asked_for_by_that_name() {
    let accept = |types: &[&str]| {
        let content = Value::from_iter(types.iter().map(|name| (*name, json!({}))));
        let file = get("/t", json!({"responses": {"200": {"content": content}}}));
        catalog(&file)["tool"][0]["accept"].take()
    };
    for vendors in [
        "application/vnd.spCampaign.v3+json",
        "application/vnd.api+json; version=2",
    ] {
        assert_eq!(accept(&[vendors]), vendors);
    }
    assert_eq!(
        accept(&["application/json", "application/vnd.a+json"]),
        Value::Null
    );
}

#[test]
fn a_version_header_with_a_default_counts_as_required() {
    let header = |name| json!({"name": name, "in": "header", "schema": {"default": "1"}});
    let args = args(json!([header("Shop-Version"), header("Shop-Locale")]));
    assert_eq!(args["Shop-Version"]["required"], true);
    assert_eq!(args["Shop-Locale"]["required"], Value::Null);
}

#[test]
fn a_switch_is_not_offered_as_a_key_that_is_sent_by_itself() {
    let options = |fields| query("options", object(fields));
    let keys = |parameter| args(json!([parameter]))["options"]["keys"].take();
    assert_eq!(
        keys(options("depth force watch")),
        json!({"depth": "string"})
    );
    assert_eq!(offered(json!([options("watch")])), [""; 0]);
    let filter = with(options("force"), "style", json!("deepObject"));
    assert_eq!(keys(filter), json!({"force": "string"}));

    let on = json!({"properties": {"refresh": {"type": "boolean", "default": true}}});
    assert_eq!(path_with(query("options", on)), "/t?refresh=false");
}
