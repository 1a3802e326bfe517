//! Tables against a model, with collections in between.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Collection, Heap, Table, Value, flag};
use crate::Version;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Key {
    Integer(i64),
    Text(String),
}

#[derive(Clone, Debug)]
enum Action {
    Set(Key, u16),
    Clear(Key),
    Append(u8),
    Dissolve,
    Collect(Collection),
}

fn key() -> impl Strategy<Value = Key> {
    prop_oneof![
        (-2i64..80).prop_map(Key::Integer),
        any::<i64>().prop_map(Key::Integer),
        (0..70usize).prop_map(|len| Key::Text("k".repeat(len))),
    ]
}

fn action() -> impl Strategy<Value = Action> {
    let collection = prop_oneof![
        Just(Collection::Minor),
        Just(Collection::Full),
        Just(Collection::Step),
        Just(Collection::Major { work: 0 }),
    ];
    prop_oneof![
        6 => (key(), any::<u16>()).prop_map(|(key, value)| Action::Set(key, value)),
        3 => key().prop_map(Action::Clear),
        1 => any::<u8>().prop_map(Action::Append),
        1 => Just(Action::Dissolve),
        1 => collection.prop_map(Action::Collect),
    ]
}

fn rooted_table() -> (Heap, Table) {
    let mut heap = Heap::new(Version::Lua55, 7).unwrap();
    let table = heap.table().unwrap();
    heap.pin(table.object());
    (heap, table)
}

fn text(heap: &mut Heap, text: impl ToString) -> Value {
    heap.string(text.to_string().as_bytes()).unwrap().into()
}

fn text_of(value: Value) -> String {
    String::from_utf8(value.as_string().unwrap().bytes().to_vec()).unwrap()
}

fn value_of(heap: &mut Heap, key: &Key) -> Value {
    match key {
        Key::Integer(integer) => (*integer).into(),
        Key::Text(name) => text(heap, name),
    }
}

/// Reuses whatever a collection has freed, so that a value freed by mistake is overwritten.
fn churn(heap: &mut Heap, count: usize) {
    (0..count).for_each(|index| _ = text(heap, format!("junk{index}")));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_table_is_a_map(actions in prop::collection::vec(action(), 0..300)) {
        let (mut heap, table) = rooted_table();
        let mut model = HashMap::new();
        for action in actions {
            let changes = match action {
                Action::Set(key, value) => vec![(key, Some(value))],
                Action::Clear(key) => vec![(key, None)],
                Action::Append(count) => {
                    let border = table.border();
                    (1..=count).map(|it| (Key::Integer(border + i64::from(it)), Some(it.into()))).collect()
                }
                Action::Dissolve => {
                    table.dissolve_array(&mut heap).unwrap();
                    Vec::new()
                }
                Action::Collect(collection) => {
                    heap.collect(collection);
                    churn(&mut heap, 100);
                    Vec::new()
                }
            };
            for (key, value) in changes {
                let pair = (value_of(&mut heap, &key), value.map(|it| text(&mut heap, it)));
                table.set(&mut heap, pair.0, pair.1.into()).unwrap();
                match value {
                    Some(value) => model.insert(key, value.to_string()),
                    None => model.remove(&key),
                };
            }
            let border = table.border();
            prop_assert!(border == 0 || model.contains_key(&Key::Integer(border)));
            prop_assert!(!model.contains_key(&Key::Integer(border + 1)));
        }
        let key_of = |key: Value| key.as_integer().map_or_else(|| Key::Text(text_of(key)), Key::Integer);
        let pairs: Vec<_> = table.pairs().map(|(key, value)| (key_of(key), text_of(value))).collect();
        prop_assert_eq!(pairs.len(), model.len());
        for (key, value) in pairs {
            prop_assert_eq!(&text_of(table.get(value_of(&mut heap, &key))), &value);
            prop_assert_eq!(model.get(&key), Some(&value));
        }
    }
}

#[test]
fn a_large_table_keeps_values_that_move_while_it_is_being_marked() {
    const LEN: usize = 50_000;
    let (mut heap, table) = rooted_table();
    for index in 0..LEN {
        let value = text(&mut heap, index);
        table.set_integer(&mut heap, index as i64 + 1, value).unwrap();
    }
    assert!(!heap.collect(Collection::Major { work: 200_000 }));
    heap.before_reordering(table).unwrap();
    table.items()[..LEN].reverse();
    while !heap.collect(Collection::Major { work: 0 }) {}
    churn(&mut heap, LEN);
    let values = table.items()[..LEN].iter().rev().map(|&item| text_of(item));
    assert!(values.eq((0..LEN).map(|index| index.to_string())));
}

#[test]
fn a_key_that_comes_and_goes_leaves_few_dead_entries() {
    let mut heap = Heap::new(Version::Lua55, 7).unwrap();
    let table = heap.table_with_capacity(0, 100_000).unwrap();
    for _ in 0..10_000 {
        table.set(&mut heap, true.into(), true.into()).unwrap();
        table.set(&mut heap, true.into(), Value::NIL).unwrap();
        assert!(table.next_from(0).is_none() && table.end_position() < 100);
    }
}

#[test]
fn a_copied_object_gets_a_shape_after_data_has_used_up_its_own() {
    let (mut heap, _) = rooted_table();
    let mut has_shape = |key: String, flags: u8| {
        let (table, key) = (heap.table().unwrap(), text(&mut heap, key));
        key.as_object().unwrap().flags |= flags;
        table.set(&mut heap, key, true.into()).unwrap();
        table.shape.is_some()
    };
    assert!((0..100).any(|number| !has_shape(format!("word {number}"), 0)));
    assert!(has_shape("name".into(), flag::NAME));
}

#[test]
fn a_dead_string_that_is_made_again_during_the_sweep_stays() {
    let (mut heap, table) = rooted_table();
    heap.pace.stress = true;
    while !heap.collector.is_sweeping_strings {
        churn(&mut heap, 1000);
        heap.collect(Collection::Step);
    }
    for index in 0..1000 {
        let value = text(&mut heap, format!("junk{index}"));
        table.set_integer(&mut heap, index + 1, value).unwrap();
    }
    while !heap.collect(Collection::Step) {}
    for index in 0..1000 {
        let again = text(&mut heap, format!("junk{index}"));
        assert_eq!(table.get_integer(index + 1).as_string(), again.as_string());
    }
}

#[test]
fn what_strings_cost_does_not_depend_on_the_seed_and_is_refunded() {
    let costs = [1, 2].map(|seed| {
        let mut heap = Heap::new(Version::Lua55, seed).unwrap();
        let before = heap.bytes_used();
        churn(&mut heap, 200_000);
        let cost = heap.bytes_used();
        heap.collect(Collection::Full);
        assert_eq!(heap.bytes_used(), before);
        cost
    });
    assert_eq!(costs[0], costs[1]);
}

#[test]
fn appending_shares_a_buffer_and_leaves_earlier_strings_alone() {
    let (mut heap, _) = rooted_table();
    let mut string = heap.string(&[b'a'; 300]).unwrap();
    let mut earlier = Vec::new();
    for _ in 0..10_000 {
        earlier.push(string);
        string = heap.append(string, 1, |rest| super::deadline::copy_slice(b"a", rest)).unwrap();
    }
    let fork =
        heap.append(earlier[9000], 1, |rest| super::deadline::copy_slice(b"b", rest)).unwrap();
    assert!(heap.bytes_used() < 400_000);
    assert_eq!(fork.bytes().last(), Some(&b'b'));
    assert_eq!(string.bytes(), [b'a'; 10_300]);
}

#[test]
fn a_value_is_sixteen_bytes() {
    assert_eq!((size_of::<Value>(), size_of::<super::Slot>()), (16, 16));
}
