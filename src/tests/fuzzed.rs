//! What the targets in `fuzz/` have found, each in its smallest form.

use super::scenario::{Scenario, reply};

const SECRET: &str = "Zq7vK2mXw9Lp4TrB";

/// The result for a body in which `SECRET` stands for the secret.
fn shown(media_type: &'static str, template: &str) -> String {
    let body = template.replace("SECRET", SECRET);
    let api = move |_: &_| reply(200, &[("content-type", media_type)], &*body);
    Scenario::new().api(api).read().text
}

#[test]
fn what_only_describes_a_credential_in_text_is_still_searched() {
    for template in [
        r#"got credentials: {"description":"postgres://admin:SECRET@db/main","key":"SECRET"}"#,
        r#"got token={"postgres://admin:SECRET@db/main":"SECRET"}"#,
        r#"got token={"key":"SECRET", DB_PASSWORD=SECRET }"#,
        "credentials:\n  description: postgres://admin:SECRET@db/main\n  key: SECRET\n",
        "Set-Cookie: session=SECRET; Path=/ then postgres://admin:SECRET@db/main",
    ] {
        let masked = template.replace("SECRET", "[redacted]");
        assert_eq!(shown("text/plain", template), masked);
    }
}

#[test]
fn another_delimiter_in_a_columns_name_does_not_move_the_columns() {
    for template in [
        "id,\"roles (a;b;c;d)\",password\n1,a,SECRET\n",
        "id,\"roles (a;b;c;d)\",password\n1,a,SECRET,\n",
        "id,roles a|b|c|d,password\n1,a,SECRET\n",
        "id;name, first, middle, last;password\n1;Ann;SECRET\n",
    ] {
        let masked = template.replace("SECRET", "[redacted]");
        assert_eq!(shown("text/csv", template), masked);
    }
}

#[test]
fn what_stands_between_a_name_and_its_secret_is_still_searched() {
    for template in [
        "Private-Lines: DB_PASSWORD=SECRET\nPrivate-Lines: 1\nSECRET",
        "The password for redis://:SECRET@cache is SECRET",
        r#"login("postgres://admin:SECRET@db/main", "SECRET")"#,
        r#"See <b>Password</b><a href="ftp://ana:SECRET@files">SECRET</a>"#,
    ] {
        let masked = template.replace("SECRET", "[redacted]");
        assert_eq!(shown("text/plain", template), masked);
    }
}

#[test]
fn a_hidden_value_that_ends_inside_a_url_leaves_no_password() {
    let text = shown("text/plain", "token='a redis://b':SECRET@cache");
    assert_eq!(text, "token='[redacted]':[redacted]@cache");
}
