use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn request(bytes: Range<usize>, room: Option<Range<usize>>) -> Request {
    Request { bytes, room, name: "restore".into(), clears_original: true }
}

fn packed(cart: &Cart, request: &Request) -> Result<Packed, PackError> {
    pack(cart, &Source::standalone(&cart.code), request)
}

/// The data after `restore()`, in a cart that has been through a file.
fn restored(cart: &Cart) -> Vec<u8> {
    let file = crate::cart::write(cart, crate::cart::Format::Text, &Default::default()).unwrap();
    let Cart { rom, code, version, .. } = crate::cart::read(&file, "a.p8").unwrap().cart;
    let source = Source::standalone(&format!("{code}\nrestore()"));
    let mut console = Console::new(Program { rom, source, version }, Options::default()).unwrap();
    (0..60).for_each(|_| console.tick(&Input::default(), &mut Nobody));
    console.ram()[..ROM_SIZE].to_vec()
}

fn data() -> impl Strategy<Value = Vec<u8>> {
    let stretch = (prop::collection::vec(any::<u8>(), 1..70), 1..9usize);
    prop::collection::vec(stretch.prop_map(|(unit, times)| unit.repeat(times)), 0..6)
        .prop_map(|it| it.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_data_comes_back_from_any_room(data in data(), room in 0..5usize) {
        let (mut cart, bytes) = (Cart::default(), Region::Sprites.bytes(0..7));
        cart.rom[..data.len()].copy_from_slice(&data);
        let room = spare_stretches(&cart, &bytes).get(room).cloned();
        let result = packed(&cart, &request(bytes.clone(), room)).unwrap();
        prop_assert!(result.cart.rom[bytes.clone()].iter().all(|&byte| byte == 0));
        prop_assert_eq!(&restored(&result.cart)[bytes.clone()], &cart.rom[bytes]);
    }
}

#[test]
fn the_unpacker_is_under_120_tokens_and_is_added_once() {
    for room in [None, Some(MAP..FLAGS)] {
        let first = packed(&Cart::starter(), &request(0..512, room.clone())).unwrap();
        let again = Request { name: "other".into(), ..request(512..1024, room) };
        let second = packed(&first.cart, &again).unwrap();
        assert!((90..120).contains(&(first.added_tokens - second.added_tokens)));
        assert!(first.size < 40);
    }
}

#[test]
fn only_the_unused_end_of_a_region_is_spare() {
    let mut cart = Cart::default();
    cart.rom[MAP + 5 * MAP_ROW] = 1;
    patterns::set_channel(&mut cart.rom, 0, 0, Some(9));
    let spare: Vec<_> = spare_stretches(&cart, &(0..SHARED + 512)).iter().map(describe).collect();
    assert_eq!(spare, ["sprites 144-255", "map rows 6-31", "sfx 10-63"]);
}

#[test]
fn what_cannot_be_done_is_refused() {
    let cart = Cart { code: "restore=1".into(), ..Cart::starter() };
    let named = |name: &str| packed(&cart, &Request { name: name.into(), ..request(0..512, None) });
    assert!(
        ["restore", "spr", "print"]
            .iter()
            .all(|it| matches!(named(it), Err(PackError::TakenName(_))))
    );
    assert!(
        ["", "end", "a()", "1a"].iter().all(|it| matches!(named(it), Err(PackError::BadName(_))))
    );
    let cramped = packed(&Cart::starter(), &request(0..512, Some(MAP..MAP + 2)));
    assert!(matches!(cramped, Err(PackError::NoRoom { room: 2, .. })));
}
