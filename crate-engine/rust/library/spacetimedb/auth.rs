//! The caller's token.

use super::Identity;

#[derive(Clone)]
pub struct AuthCtx {
    is_internal: bool,
    payload: Option<String>,
}

#[native = "spacetimedb::token"]
fn token() -> Option<String>;

/// The claim's text, or each text in it if it is a list.
#[native = "spacetimedb::claim"]
fn claim(payload: &str, name: &str) -> Vec<String>;

impl AuthCtx {
    pub(crate) fn of_caller(is_internal: bool) -> AuthCtx {
        AuthCtx { is_internal, payload: if is_internal { None } else { token() } }
    }

    pub fn internal() -> AuthCtx {
        AuthCtx::of_caller(true)
    }

    pub fn from_jwt_payload(payload: String) -> AuthCtx {
        AuthCtx { is_internal: false, payload: Some(payload) }
    }

    pub fn is_internal(&self) -> bool {
        self.is_internal
    }

    pub fn has_jwt(&self) -> bool {
        self.payload.is_some()
    }

    pub fn jwt(&self) -> Option<&JwtClaims> {
        match &self.payload {
            Some(payload) => Some(&JwtClaims { payload: payload.clone() }),
            None => None,
        }
    }
}

pub struct JwtClaims {
    payload: String,
}

impl JwtClaims {
    pub fn subject(&self) -> &str {
        claim(&self.payload, "sub").first().expect("Missing 'sub' claim").as_str()
    }

    pub fn issuer(&self) -> &str {
        claim(&self.payload, "iss").first().unwrap().as_str()
    }

    pub fn audience(&self) -> &[String] {
        claim(&self.payload, "aud").as_slice()
    }

    pub fn identity(&self) -> Identity {
        Identity::from_claims(self.issuer(), self.subject())
    }

    pub fn raw_payload(&self) -> &str {
        self.payload.as_str()
    }
}
