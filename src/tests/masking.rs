use serde_json::json;

use super::scenario::{CREDENTIAL, Scenario, reply};

/// Checks that each `x` of the body is masked, and that nothing else changes.
#[track_caller]
fn masks(path: &str, body: &str) {
    let expected = body.replace(r#""x""#, r#""[redacted]""#);
    assert_eq!(
        Scenario::new()
            .answering(body)
            .call(json!({"path": path}))
            .text,
        expected
    );
}

fn text(status: u16, content_type: &'static str, body: &'static str) -> Scenario {
    Scenario::new().api(move |_| reply(status, &[("content-type", content_type)], body))
}

#[test]
fn strings_under_names_of_credentials_are_masked_at_any_depth() {
    masks(
        "a",
        r#"{"id":1,"a":[{"dbPassword":"x","b":{"API-KEY":"x","pass\u0077ord":"x"}}],"secrets":["x",["x"]]}"#,
    );
    masks(
        "a",
        r#"{"id":1,"token":{"key":"x","user":"ops","expires_at":"soon"},"api_keys":{"email":"x"}}"#,
    );
}

#[test]
fn a_value_beside_such_a_name_is_masked_in_either_order() {
    masks(
        "a",
        r#"[{"name":"DB_PASSWORD","value":"x"},{"value":["x"],"Key":"api_key"},{"id":"smtp_pass","value":"x"},{"name":"PORT","value":"80"}]"#,
    );
    masks(
        "a",
        r#"[{"name":"Deploy token","key":"x"},{"name":"Secret key","value":"x"},{"name":"Password reset emails","value":"on"}]"#,
    );
    let gateway = Scenario::new().answering(r#"[{"value":"x","name":"DB_PASSWORD"}]"#);
    assert_eq!(
        gateway.call(json!({"path": "a", "fields": ["value"]})).text,
        r#"[{"value":"[redacted]"}]"#
    );
}

#[test]
fn key_is_masked_only_in_a_token_object() {
    masks("users/tokens/3/", r#"{"id":3,"key":"x","display":"abc"}"#);
    masks("issues/3/", r#"{"id":3,"key":"PROJ-3"}"#);
}

#[test]
fn a_redirect_to_a_path_of_tokens_masks_their_keys() {
    let gateway = Scenario::new().api(|url| match &*url.path {
        "/base/tokens/" => reply(200, &[], r#"[{"key":"x"}]"#),
        _ => reply(302, &[("location", "../tokens/")], ""),
    });
    assert_eq!(gateway.read().text, r#"[{"key":"[redacted]"}]"#);
}

#[test]
fn a_password_of_digits_is_masked() {
    let gateway = Scenario::new().answering(
        r#"[{"password":1},{"name":"DB_PASSWORD","value":1},{"name":"tokens","value":1}]"#,
    );
    assert_eq!(gateway.read().text.matches("[redacted]").count(), 2);
}

#[test]
fn counts_flags_and_paging_tokens_stay() {
    masks(
        "a",
        r#"{"id":1,"tokens":{"input":5},"token":7,"password":true,"next_page_token":"n","token_type":"t"}"#,
    );
}

#[test]
fn rows_under_such_a_name_stay_masked_when_they_are_cut() {
    for body in [
        json!({"secrets": vec!["hunter2"; 200]}),
        json!({"type": "password", "value": vec!["hunter2"; 200]}),
    ] {
        let outcomes = Scenario::new()
            .set("MAX_RESULT_CHARS", 600)
            .answering(body)
            .walk(json!({"path": "a"}));
        assert!(
            outcomes.len() > 1
                && outcomes
                    .iter()
                    .all(|it| !it.is_error && !it.text.contains("hunter2"))
        );
    }
}

#[test]
fn the_upstream_credential_is_masked_however_it_is_spelt() {
    let spellings = [
        CREDENTIAL,
        r"s3rvice\/cred+ential==",
        r"s3rvice/cr\u0065d+e\u006etial==",
        "s3rvice%2fcred%2Bential%3D%3D",
    ];
    for spelling in spellings {
        let outcome = Scenario::new()
            .answering(format!(
                r#"{{"id":1,"note":"a {spelling} b","{spelling}":2}}"#
            ))
            .read();
        assert_eq!(
            outcome.text,
            r#"{"id":1,"note":"a [redacted] b","[redacted]":2}"#
        );
    }
    let outcome = Scenario::new()
        .set("API_TOKEN", "1234")
        .answering(r#"["1234 5",1234,"a1234"]"#)
        .read();
    assert_eq!(outcome.text, r#"["[redacted] 5","[redacted]","a1234"]"#);
}

#[test]
fn an_error_body_is_masked_and_otherwise_as_it_came() {
    let outcome = text(
        400,
        "application/json",
        "{ \"detail\":  \"no\",\n \"token\": \"x\" }\n",
    )
    .read();
    assert_eq!(
        outcome.text,
        "HTTP 400 error for http://api.test/base/rows/: { \"detail\":  \"no\",\n \"token\": \"[redacted]\" }\n"
    );
    let log = "at ?password=x&a=1\n'secret': 'x'\nAPI Key: x\napi.key=x\ntokens:\n  - x\n\
               private_key: -----BEGIN K-----\nx\n-----END K-----\nend";
    let outcome = text(500, "text/plain", log).read();
    assert!(
        !outcome.text.contains('x') && outcome.text.ends_with("\nend"),
        "{}",
        outcome.text
    );
}

#[test]
fn markup_that_only_speaks_of_credentials_is_shown() {
    let body = "<error>Invalid token given</error>";
    assert_eq!(text(200, "application/xml", body).read().text, body);
}

#[test]
fn csv_columns_are_masked() {
    let masked = |content_type, body| text(200, content_type, body).read().text;
    assert_eq!(
        masked("text/csv", "id,password\r\n1,\"x\ny\"\r\n"),
        "id,password\r\n1,[redacted]\r\n"
    );
    assert_eq!(
        masked("text/plain", "Users\nid;owner.api_key\n1;x\n"),
        "Users\nid;owner.api_key\n1;[redacted]\n"
    );
    assert_eq!(
        masked("text/csv", "name,value\nDB_PASSWORD,x\nPORT,80\n"),
        "name,value\nDB_PASSWORD,[redacted]\nPORT,80\n"
    );
    assert_eq!(
        masked("text/csv", "Users;;\nid;a,b;Password\n1;2,5;x\n"),
        "Users;;\nid;a,b;Password\n1;2,5;[redacted]\n"
    );
    assert_eq!(
        masked("text/csv", "id,secret,note\n1,x\n2,x\n"),
        "id,secret,note\n1,[redacted]\n2,[redacted]\n"
    );
    assert_eq!(
        masked("text/plain", "Invalid token\nTry again\n"),
        "Invalid token\nTry again\n"
    );
    assert_eq!(
        masked("text/csv", "password\nx\n"),
        "password\n[redacted]\n"
    );
    assert_eq!(
        masked("text/csv", "\"id\",note\n1,password: none\n"),
        "\"id\",note\n1,password: none\n"
    );
}

#[test]
fn another_format_does_not_get_round_the_mask() {
    let bodies = [
        (
            "application/xml",
            r#"<r><field name="password">hunter2</field></r>"#,
        ),
        (
            "application/yaml",
            "- name: DB_PASSWORD\n  value: hunter2\n",
        ),
        ("application/yaml", "api key: hunter2"),
        (
            "application/xml",
            "<name>Admin password</name><value>hunter2</value>",
        ),
        (
            "text/html",
            "<td>SECRET_KEY</td><td><pre>hunter2</pre></td>",
        ),
        (
            "text/csv",
            "From,2026-01-01\nTo,2026-02-01\n\nid,user,password\n1,a,hunter2",
        ),
        ("text/csv", "Values,,\nid,user,password\n1,a,hunter2"),
        ("text/csv", "Report,Users\nuser,password\na,hunter2"),
        (
            "text/csv",
            "# a, b, c\n# d\n# e\n# f\n# g\nid;password\n1;hunter2",
        ),
        ("text/csv", "id,name\n1,a\n\nid,password\n1,hunter2"),
        (
            "text/csv",
            "id, user, password\n1, \"a, \"\"b\"\"\", hunter2\n2,a,b,hunter2",
        ),
        ("text/plain", "password\nhunter2"),
        ("application/x-ndjson", "{\"secrets\":[\"hunter2\"]}\n{}\n"),
        ("text/javascript", r#"callback({"password":"hunter2"})"#),
        (
            "text/plain",
            r#"[{"value":"hunter2","name":"DB_PASSWORD"}]"#,
        ),
        ("text/plain", "- name: DB_PASSWORD\n  value: hunter2\n"),
        (
            "text/html",
            "<html><pre>&quot;password&quot;: &quot;hunter2&quot;</pre>",
        ),
    ];
    for (content_type, body) in bodies {
        for status in [200, 400] {
            let outcome = text(status, content_type, body).read();
            assert!(
                !outcome.text.contains("hunter2"),
                "{status} {content_type}: {}",
                outcome.text
            );
        }
    }
}

#[test]
fn a_catalog_adds_names_and_allows_others() {
    let catalog = "results = { hide = ['baseSalary'], allow = ['token'] }\n\
                   tool = [{name='read', description='d', path='a', args.params='object'}]";
    let gateway = Scenario::with_catalog(catalog).answering(r#"{"base_salary":9,"token":"ETH"}"#);
    assert_eq!(
        gateway.call(json!({"params": {"token": "ETH"}})).text,
        r#"{"base_salary":"[redacted]","token":"ETH"}"#
    );
    for params in [
        json!({"base_salary_gt": 5}),
        json!({"minBaseSalary": 5}),
        json!({"sort": "baseSalaryDesc"}),
    ] {
        gateway
            .call(json!({"params": params}))
            .fails_with("hidden field");
    }
}

#[test]
fn filtering_or_ordering_by_a_hidden_field_is_refused() {
    let gateway = Scenario::new();
    for path in [
        "a?password__startswith=a",
        "a?owner__api_key__gt=a",
        "a?filter[secret]=a",
        "a?ordering=name,-password",
        "a?$filter=startswith(apiKey,'a')",
        "a?pass%77ord=a",
        "a?sort[0]=password:asc",
        "a?sortColumn=password",
        "a?value__startswith=1",
        "a?value__gt=h",
        "a?value__gt=5&key=K",
        "a?ordering=-value",
        "tokens/?key__regex=^a",
        "a?name=DB_PASSWORD&value__startswith=a",
    ] {
        gateway
            .call(json!({"path": path}))
            .fails_with("hidden field");
    }
    assert!(gateway.sent.borrow().is_empty());
    for path in [
        "a?search=password",
        "a?page_token=a",
        "a?$filter=name eq 'secret'",
        "a?key=API_KEY",
        "a?group=secret",
        "a?ordering=token__created",
    ] {
        assert!(!gateway.call(json!({"path": path})).is_error, "{path}");
    }
}

#[test]
fn an_allowed_field_is_shown_whole_but_for_the_gateways_credential() {
    let catalog = "results.allow = ['link']\ntool = [{name='read', description='d', path='a'}]";
    let link = "https://files.example/a.pdf?token=Zq7vK2mXw9Lp4TrB";
    let sent = json!([{"link": link, "url": link}, {"link": [link, CREDENTIAL]}]);
    let masked = "https://files.example/a.pdf?token=[redacted]";
    assert_eq!(
        Scenario::with_catalog(catalog)
            .answering(sent)
            .call("{}")
            .json(),
        json!([{"link": link, "url": masked}, {"link": [link, "[redacted]"]}])
    );
    let csv = format!("link,url\n{link},{link}\n");
    let api = move |_: &_| reply(200, &[("content-type", "text/csv")], csv.clone());
    assert_eq!(
        Scenario::with_catalog(catalog).api(api).call("{}").text,
        format!("link,url\n{link},{masked}\n")
    );
}

#[test]
fn a_name_that_the_catalog_hides_is_hidden_within_a_sentence() {
    let catalog = "results.hide = ['ssn']\ntool = [{name='read', description='d', path='a'}]";
    let gateway =
        Scenario::with_catalog(catalog).answering(json!({"a": "Customer ssn: 123-45-6789"}));
    assert_eq!(gateway.call("{}").json()["a"], "Customer ssn: [redacted]");
}
