//! What every cart starts with, beyond the builtins written in Rust.

use super::bytecode::Code;
use super::compile::Compiler;
use super::costs::Costs;
use super::heap::Heap;
use super::value::Value;
use crate::cart::Fix;
use crate::cart::layout::VERSION;
use crate::lang::ast::{Expr, ExprKind, StatementKind, Tree};
use std::sync::LazyLock;

/// These call back into the cart, so they are Lua, which can be suspended anywhere. Each sees the
/// globals as they are when it is compiled. The first ones are the `Helper`s, in order.
const SOURCE: &str = "
function with_text(builtin,value,...) return builtin(tostr(value),...) end
function delete_equal(_,list,value)
 for i=1,rawlen(list) do
  if (rawget(list,i)==value) return deli(list,i)
 end
end
function count_equal(_,list,value)
 local n=0
 for i=1,rawlen(list) do
  if (rawget(list,i)==value) n+=1
 end
 return n
end
function nothing() end
function all(list)
 if (list==nil) return function() end
 local i,last=1
 return function()
  if (list[i]==last) i+=1
  last=list[i]
  while last==nil and i<=#list and i>0 do
   i+=1
   last=list[i]
  end
  return last
 end
end
function foreach(list,action)
 for item in all(list) do action(item) end
end
";

/// The part of a builtin that runs a metamethod, or the iterator over nil.
#[derive(Clone, Copy)]
pub enum Helper {
    WithText,
    DeleteEqual,
    CountEqual,
    Nothing,
}

const HELPERS: usize = 4;

impl Helper {
    pub fn function(self, heap: &Heap) -> Value {
        heap.helpers[self as usize]
    }
}

/// The glyphs 128-153 name the buttons and some fill patterns.
#[rustfmt::skip]
const GLYPH_VALUES: [u32; 26] = [
    0x0000_8000, 0x5a5a_8000, 0x511f_8000, 3 << 16, 0x7d7d_8000, 0xb81d_8000, 0xf99f_8000,
    0x51bf_8000, 0xb5bf_8000, 0x999f_8000, 0xb11f_8000, 0, 0xa0e0_8000, 0x9b3f_8000, 4 << 16,
    0xb1bf_8000, 0xf5ff_8000, 1 << 16, 0xb15f_8000, 0x1b1f_8000, 2 << 16, 0xf5bf_8000,
    0x7adf_8000, 5 << 16, 0x0f0f_8000, 0x5555_8000,
];

static TREE: LazyLock<Tree> =
    LazyLock::new(|| crate::lang::parse(SOURCE.as_bytes(), VERSION, &[]).tree);

pub fn install(heap: &mut Heap, code: &mut Code, costs: Costs) {
    for (glyph, bits) in (128..).zip(GLYPH_VALUES) {
        heap.set_global(&[glyph], Fix(bits as i32).into());
    }
    for statement in &TREE.main.body {
        if let StatementKind::Assign(targets, values) = &statement.kind
            && let [Expr { kind: ExprKind::Function(function), .. }] = &values[..]
        {
            let closure = Compiler::new(&TREE, None, heap, code, costs).lone_function(function);
            heap.constants.push(closure);
            if heap.helpers.len() < HELPERS {
                heap.helpers.push(closure);
            } else {
                heap.set_global(targets[0].span.of(SOURCE.as_bytes()), closure);
            }
        }
    }
}
