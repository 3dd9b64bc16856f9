//! Programs that each lean on one part of the console.

use cartwright::console::Program;
use cartwright::lang::Source;

use crate::carts::{self, Size};

pub const WORKLOADS: [&str; 6] = ["game", "arithmetic", "tables", "strings", "drawing", "music"];

const ARITHMETIC: &str = "function _draw()
 for y=0,63 do for x=0,31 do
  local a,b,n=0,0,0
  while n<12 and a*a+b*b<4 do a,b,n=a*a-b*b+x/12-2,2*a*b+y/32-1,n+1 end
 end end
end";

const TABLES: &str = "function _draw()
 local dots={}
 for i=1,600 do add(dots,{x=i,y=-i,move=function(o) o.x+=o.y end}) end
 for pass=1,8 do for dot in all(dots) do dot:move() end end
end";

const STRINGS: &str = "function _draw()
 for i=1,150 do
  local text=''
  for word in all(split('north,east,south,west,'..i)) do text..=sub(word,1,3)..ord(word) end
  print(text,0,i%20*6,7)
 end
end";

const DRAWING: &str = "function _draw()
 cls()
 for layer=0,3 do map(0,16,layer,layer,16,16) end
 for i=0,199 do spr(96,i*7%120,i*13%120,2,2,i%2==0) end
 for i=0,19 do fillp(i*999) circfill(i*6,64,20,i) sspr(0,48,16,16,i*5,i*3,40,40) end
 for y=64,127 do tline(0,y,127,y,0,y/4) end
end";

const MUSIC: &str = "music(0) function _update60() if (stat(49)<0) sfx(5,3) end";

pub fn program(workload: &str) -> Program {
    let game = carts::program(Size::Full);
    let code = match workload {
        "arithmetic" => ARITHMETIC,
        "tables" => TABLES,
        "strings" => STRINGS,
        "drawing" => DRAWING,
        "music" => MUSIC,
        _ => return game,
    };
    Program { source: Source::standalone(code), ..game }
}
