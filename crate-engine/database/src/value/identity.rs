//! The identity that the server derives from a token.

use crate::value::U256;

/// Two fixed bytes, a checksum of four, and 26 bytes of the claims' hash.
pub fn identity_from_claims(issuer: &str, subject: &str) -> U256 {
    const PREFIX: [u8; 2] = [0xc2, 0x00];
    let claims = blake3::hash(format!("{issuer}|{subject}").as_bytes());
    let claims = claims.as_bytes().iter().take(26);
    let checksum = blake3::hash(&PREFIX.iter().chain(claims.clone()).copied().collect::<Vec<u8>>());
    let bytes = PREFIX.iter().chain(checksum.as_bytes().iter().take(4)).chain(claims);
    bytes.fold(U256::ZERO, |identity, &byte| identity << 8 | U256::from(byte))
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_server() {
        let recorded = "c200bc03d87c6c93549a951513232d653e74fa1efe29a4b1cc9a76ae65ad699f";
        assert_eq!(format!("{:064x}", super::identity_from_claims("playground", "alice")), recorded);
    }
}
