//! An XML element, in and out of text.

use std::collections::BTreeMap;
use std::fmt;

use quick_xml::escape::escape;
use quick_xml::events::{BytesStart, Event};

use super::{Cause, damaged};

const DEEPEST: usize = 32;
pub const TOO_DEEP: Cause = Cause::TooLarge("32 levels of nesting");

#[derive(Default)]
pub struct Element {
    pub name: String,
    pub attributes: BTreeMap<String, String>,
    pub children: Vec<Element>,
    pub text: String,
}

impl Element {
    pub fn new(name: &str) -> Element {
        Element { name: name.into(), ..Element::default() }
    }

    pub fn depth(&self) -> Result<usize, Cause> {
        let below =
            self.children.iter().try_fold(0, |most, it| it.depth().map(|it| it.max(most)))?;
        Some(below + 1).filter(|&depth| depth <= DEEPEST).ok_or(TOO_DEEP)
    }

    pub fn parse(text: &str) -> Result<Element, Cause> {
        let (mut reader, mut open) = (quick_xml::Reader::from_str(text), Vec::<Element>::new());
        reader.expand_empty_elements(true);
        loop {
            let event = reader.read_event();
            let located = |error: &dyn fmt::Display| {
                let before = text.as_bytes().iter().take(reader.buffer_position());
                damaged(format!("line {}: {error}", before.filter(|&&it| it == b'\n').count() + 1))
            };
            match (event.map_err(|error| located(&error))?, open.len()) {
                (Event::Start(_), DEEPEST) => return Err(TOO_DEEP),
                (Event::Start(tag), _) => {
                    open.push(Element::opened(&tag).map_err(|it| located(&it))?)
                }
                (Event::Text(text), depth @ 1..) => {
                    open[depth - 1].text += &text.unescape().map_err(|error| located(&error))?;
                }
                (Event::CData(text), depth @ 1..) => {
                    open[depth - 1].text += &String::from_utf8_lossy(&text)
                }
                (Event::End(_), 1) => return Ok(open.remove(0)),
                (Event::End(_), depth @ 2..) => {
                    let closed = open.remove(depth - 1);
                    open[depth - 2].children.push(closed);
                }
                (Event::Eof, 0) => return Err(damaged("it is neither XML nor JSON")),
                (Event::Eof, _) => return Err(located(&"it ends too soon")),
                _ => {}
            }
        }
    }

    fn opened(tag: &BytesStart) -> Result<Element, quick_xml::Error> {
        let mut element = Element::new(&String::from_utf8_lossy(tag.name().0));
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            let name = String::from_utf8_lossy(attribute.key.0).into();
            element.attributes.insert(name, attribute.unescape_value()?.into());
        }
        Ok(element)
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "<{}", self.name)?;
        self.attributes
            .iter()
            .try_for_each(|(name, it)| write!(f, " {name}=\"{}\"", escape(it)))?;
        let text =
            if self.children.is_empty() { self.text.replace("\r\n", "\n") } else { String::new() };
        // The crate takes the end tag of an empty `<tileset>` for the end of the map.
        if self.children.is_empty() && text.trim().is_empty() {
            return f.write_str("/>");
        }
        write!(f, ">{}", escape(&text))?;
        self.children.iter().try_for_each(|child| child.fmt(f))?;
        write!(f, "</{}>", self.name)
    }
}
