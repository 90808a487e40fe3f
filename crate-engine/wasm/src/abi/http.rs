//! The heads of requests and responses, in BSATN. Their bodies travel apart.

use rehearsal_database::value::bsatn::{DecodeError, Reader, encode_bytes};
use rehearsal_host::program::{Headers, Request, Response};

/// By their tags. The next tag is followed by the name of any other.
const METHODS: [&str; 9] = ["GET", "HEAD", "POST", "PUT", "DELETE", "CONNECT", "OPTIONS", "TRACE", "PATCH"];
const HTTP_1_1: u8 = 2;
const NO_TIMEOUT: u8 = 1;

pub(crate) fn encode_request(request: &Request) -> Vec<u8> {
    let tag = METHODS.iter().position(|method| *method == request.method);
    let mut bytes = vec![tag.unwrap_or(METHODS.len()) as u8];
    if tag.is_none() {
        encode_bytes(request.method.as_bytes(), &mut bytes);
    }
    encode_headers(&request.headers, &mut bytes);
    bytes.push(NO_TIMEOUT);
    encode_bytes(request.url.as_bytes(), &mut bytes);
    bytes.push(HTTP_1_1);
    bytes
}

/// A reply does not depend on a request's body, so this has none.
pub(super) fn decode_request(reader: &mut Reader<'_>) -> Result<Request, DecodeError> {
    let method = METHODS.get(usize::from(reader.byte()?)).map_or_else(|| reader.text(), |method| Ok(method))?.into();
    let headers = decode_headers(reader)?;
    if reader.byte()? != NO_TIMEOUT {
        reader.fixed::<8>("i64")?;
    }
    Ok(Request { method, headers, url: reader.text()?.into(), body: Vec::new() })
}

pub(super) fn encode_response(response: &Response) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_headers(&response.headers, &mut bytes);
    bytes.push(HTTP_1_1);
    bytes.extend(response.status.to_le_bytes());
    bytes
}

pub(crate) fn decode_response(reader: &mut Reader<'_>, body: Vec<u8>) -> Result<Response, DecodeError> {
    let (headers, _version) = (decode_headers(reader)?, reader.byte()?);
    Ok(Response { status: u16::from_le_bytes(reader.fixed("u16")?), headers, body })
}

fn encode_headers(headers: &Headers, bytes: &mut Vec<u8>) {
    bytes.extend((headers.len() as u32).to_le_bytes());
    for (name, value) in headers {
        encode_bytes(name.as_bytes(), bytes);
        encode_bytes(value, bytes);
    }
}

fn decode_headers(reader: &mut Reader<'_>) -> Result<Headers, DecodeError> {
    reader.list(|reader| Ok((reader.text()?.into(), reader.bytes()?.into())))
}
