//! A game as one web page that needs nothing else.

use super::bundle;
use crate::cart::Picture;
use crate::play::capture;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

const PAGE: &str = include_str!("../../assets/web/page.html");
const PLAYER: &[u8] = include_bytes!("../../assets/web/player.wasm.gz");
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("../../assets/web/machine.js"),
    include_str!("../../assets/web/controls.js"),
    include_str!("../../assets/web/page.js"),
);

pub fn html(
    title: &str,
    label: Option<&Picture>,
    bundle: &[u8],
) -> Result<String, png::EncodingError> {
    let label = capture::png(label.unwrap_or(&[1; 128 * 128]), 1)?;
    Ok(PAGE
        .replace("{{label}}", &format!("data:image/png;base64,{}", BASE64_STANDARD.encode(label)))
        .replace("{{edition}}", &bundle::edition(bundle))
        .replace("{{script}}", SCRIPT)
        .replace("{{carts}}", &BASE64_STANDARD.encode(bundle))
        .replace("{{player}}", &BASE64_STANDARD.encode(PLAYER))
        // Last, so that nothing in it is taken for a place to fill.
        .replace("{{title}}", &quick_xml::escape::escape(title)))
}
