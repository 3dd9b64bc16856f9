use super::*;

#[test]
fn numbers_wrap_saturate_and_print_with_four_decimals() {
    prints(
        "p(32767+1,1000*1000,5\\0,-5\\2,-3.5%512,1/3,2^-.5,0x0.0006)",
        "-32768 16960 32767 -3 508.5 0.3333 0.7071 0",
    );
    prints(
        "a,b=-1,0 p(tostr(a<<a,1),tostr(b/b,1),~5,13>>-3,a>>>32)",
        "0x7fff.8000 0x7fff.ffff -5 104 0",
    );
    prints(
        "p(sin(.25),cos(0),atan2(1,1),sqrt(3),sgn(0),mid(9,1,4),min(5))",
        "-1 1 0.875 1.732 1 4 0",
    );
    prints(
        "srand(42) p(tostr(rnd(),1)) srand(4) p(rnd(split'1,2,3,4,5,6,7,8,9,10'))",
        "0x0000.ec81|6",
    );
}

#[test]
fn a_for_loop_ends_instead_of_wrapping() {
    prints("n=0 for i=32760,32767 do n+=1 end for i=32766,32768 do n+=100 end p(n)", "8");
    prints("n=0 for i=-32766,-32768,-1 do n+=1 end p(n)", "3");
}

#[test]
fn shorthands() {
    prints("if (false) p(1) p(2) else p(3)\np(4)", "3|4");
    prints("i=0 while (i<9) i+=1 if (i==5) break\np(i)", "5");
    prints("n=0 function k() n+=1 return 1 end t={2} t[k()]*=1+2 p(t[1],n)", "6 1");
    prints("if (false)--[[\n]]p(1)\np(2)", "2");
    prints("print=p ?1,2\nx=5 x\\=2 x..='!' ?x", "1 2|2!");
}

#[test]
fn closures_share_what_changes_and_each_pass_has_its_own() {
    prints(
        "function f() local n=0 return function() n+=1 end,function() return n end end a,b=f() a() a() p(b())",
        "2",
    );
    prints(
        "t={} for i=1,2 do t[i]=function() i+=10 return i end end p(t[1](),t[1](),t[2]())",
        "11 21 12",
    );
    prints(
        "t={} i=0 ::a:: local x=i add(t,function() return x end) i+=1 if (i<2) goto a\np(t[1](),t[2]())",
        "0 1",
    );
}

#[test]
fn varargs_and_many_results() {
    prints(
        "function f(a,...) return select('#',...),... end p(f(1,nil,3)) p((f(1,2)))",
        "2 [nil] 3|1",
    );
    prints(
        "poke(0x8000,peek(0,9000)) p(#{peek(0,9000)},select(-1,unpack(split'4,5,6')))",
        "9000 6",
    );
    prints("function f(n) if (n==0) return 'deep'\nreturn f(n-1) end p(f(32767))", "deep");
}

#[test]
fn env_changes_free_names_but_not_the_local_builtins() {
    prints(
        "local p,g=p,_ENV for _ENV in all{{x=1.5}} do y=flr(x) p(y,g.y,rnd) end",
        "1 [nil] [nil]",
    );
    prints(
        "setmetatable(_ENV,{__index=function(_,k) return k=='unset' and k end}) p(unset)",
        "unset",
    );
    prints("function flr() return 7 end p(flr(1.5),_ENV.flr(1.5))", "7 1");
}

#[test]
fn metamethods_keep_their_operand_order_and_may_yield() {
    let object = "function f(a,b) return type(a)..type(b) end o=setmetatable({},{__add=f,__mul=f,__concat=f,__idiv=f,__call=f})";
    prints(
        &format!("{object} p(1+o,o*2,'a'..'b'..o,o\\1,o(1))"),
        "numbertable tablenumber astringtable tablenumber tablenumber",
    );
    prints(
        "o=setmetatable({},{__index=function(_,k) return yield(k) end}) c=cocreate(function() p(o.a) end) p(coresume(c)) coresume(c,5)",
        "true a|5",
    );
}

#[test]
fn coroutines_catch_errors_and_never_see_a_flip() {
    prints(
        "c=cocreate(function() foreach({1,2},function(v) flip() yield(v) end) end) p(coresume(c)) p(coresume(c)) coresume(c) p(costatus(c))",
        "true 1|true 2|dead",
    );
    prints("p(coresume(cocreate(function() assert(false,'why') end)))", "false why");
}

#[test]
fn all_survives_deleting_and_pairs_has_lua_order() {
    prints(
        "t={1,2,3,4,5} s='' for v in all(t) do s..=v if (v%2==0) del(t,v)\nend p(s,#t)",
        "12345 3",
    );
    prints(
        "t={} for k in all{1,2,3,1000,-5,17,42} do t[k]=1 end s='' for k in pairs(t) do s..=k..',' end p(s)",
        "1,2,3,42,1000,-5,17,",
    );
    prints("for _ in pairs(nil) do p(1) end p(pairs(nil)()) p(#{1,2,nil,4,5})", "|5");
}

#[test]
fn strings() {
    prints(
        "s='hello' p(s[2],s[-1],s[6],sub(s,2,-2),sub(s,2,true),ord(s,1,2))",
        "e o [nil] ell e 104 101",
    );
    prints(
        "p(unpack(split'0x10, 6,x ,4e2')) p(tonum('ff',1),tonum('1e'),chr(256+97),'10'+1)",
        "16 6 x  400|255 [nil] a 11",
    );
}

#[test]
fn collection_keeps_what_is_reachable_and_clears_weak_entries() {
    prints(
        "k={} w=setmetatable({k,{}},{__mode='v'}) for i=1,20000 do k[i%9]={i..'x'} end stat(0) p(w[1][0][1],w[2])",
        "19998x [nil]",
    );
}

#[test]
fn errors_name_the_variable_the_line_and_the_calls() {
    fails("f()", "attempt to call global 'f' (a nil value)");
    fails("local t={} t.a.b=1", "attempt to index field 'a' (a nil value)");
    fails("local t={} x='a'..t", "attempt to concatenate local 't' (a table value)");
    fails("_draw=5", "attempt to call global '_draw' (a number value)");
    fails("x=nil<1", "attempt to compare nil with number");
    let mut run = Run::new("function _init()\nhop()\nend\n-->8\nfunction hop()\n\nx+=1 end");
    let Status::Failed(error) = &run.finish().console.status else { panic!("it ran") };
    let calls: Vec<String> = error.traceback.iter().map(ToString::to_string).collect();
    assert_eq!(calls, ["in hop, tab 1 line 3", "in _init, tab 0 line 2"]);
}
