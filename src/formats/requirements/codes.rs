crate::base::diagnostics::rules! {
    CREDENTIAL_IN_URL "requirements/credential-in-url" Error Safety
    "The address of the registry holds a password, a key or a token."
    "The file is committed, so everyone who can clone the project can read it. It stops no install."
    bad: r#""registry": "https://ci:q7Lm2Xw9Rt4Z@example.com/capabilities""#
    good: r#""registry": "https://example.com/capabilities""#
}
