//! Wraps compiled functions in a module that imports the runtime's memory and helpers.

use wasm_encoder::{
    CodeSection, EntityType, ExportKind, ExportSection, Function, FunctionSection, ImportSection,
    MemoryType, Module, TypeSection, ValType,
};

/// A function of the runtime that compiled code calls.
#[derive(Clone, Copy)]
pub struct Helper {
    pub address: usize,
    parameters: &'static [ValType],
    result: Option<ValType>,
}

/// A Rust type that crosses as one WebAssembly value, or as none.
pub trait Scalar {
    const TYPE: Option<ValType>;
}

macro_rules! scalars {
    ($($type:ty: $wasm:expr),*) => {$(impl Scalar for $type { const TYPE: Option<ValType> = $wasm; })*};
}

const I32: Option<ValType> = Some(ValType::I32);
scalars!((): None, i32: I32, u32: I32, usize: I32, bool: I32);
scalars!(i64: Some(ValType::I64), u64: Some(ValType::I64), f64: Some(ValType::F64));

impl<T> Scalar for *mut T {
    const TYPE: Option<ValType> = I32;
}

impl<T> Scalar for *const T {
    const TYPE: Option<ValType> = I32;
}

impl<T> Scalar for &mut T {
    const TYPE: Option<ValType> = I32;
}

impl<T> Scalar for crate::heap::Gc<T> {
    const TYPE: Option<ValType> = I32;
}

impl<T> Scalar for Option<crate::heap::Gc<T>> {
    const TYPE: Option<ValType> = I32;
}

macro_rules! signatures {
    ($($($parameter:ident)*;)*) => {$(
        impl<$($parameter: Scalar,)* R: Scalar> From<unsafe extern "C" fn($($parameter),*) -> R> for Helper {
            fn from(function: unsafe extern "C" fn($($parameter),*) -> R) -> Self {
                let parameters = const { &[$($parameter::TYPE.unwrap()),*] };
                Self { address: function as usize, parameters, result: R::TYPE }
            }
        }
    )*};
}

signatures!(A; A B; A B C; A B C D; A B C D E; A B C D E F; A B C D E F G; A B C D E F G H;);

/// `helper!(join(_, _, _))` is `helpers::join`, with its signature taken from its Rust type.
macro_rules! helper {
    ($name:ident($($parameter:tt),*)) => {
        $crate::module::Helper::from(
            $crate::helpers::$name as unsafe extern "C" fn($($parameter),*) -> _,
        )
    };
}
pub(super) use helper;

/// Engines start each module on a page of its own, where its code would compete with every other
/// module's for the same few lines of the processor's caches: calls among forty modules took four
/// times as long. So a small module starts with some empty functions, a different number each time.
pub fn padding(units_so_far: usize, body: usize) -> u32 {
    if body < 800 { (units_so_far * 25 % 70) as u32 } else { 0 }
}

/// A function that does not know its index yet.
pub struct Draft {
    pub locals: Vec<ValType>,
    pub body: Vec<u8>,
    /// Where in the body it calls itself.
    pub own_calls: Vec<usize>,
}

impl Draft {
    fn finish(&self, index: u32) -> Function {
        let (mut function, mut done) =
            (Function::new_with_locals_types(self.locals.iter().copied()), 0);
        for &position in &self.own_calls {
            function.raw(self.body[done..position].iter().copied()).instructions().call(index);
            done = position;
        }
        function.raw(self.body[done..].iter().copied());
        function
    }
}

/// The functions come after the padding. Imports, in module "lua", and exports are named by number.
pub fn assemble(helpers: &[Helper], padding: u32, drafts: &[&Draft]) -> Vec<u8> {
    let (mut types, mut imports) = (TypeSection::new(), ImportSection::new());
    let memory = MemoryType {
        minimum: 0,
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    };
    imports.import("lua", "0", memory);
    for (index, helper) in helpers.iter().enumerate() {
        types.ty().function(helper.parameters.iter().copied(), helper.result);
        imports.import("lua", &(index + 1).to_string(), EntityType::Function(index as u32));
    }
    let own_type = helpers.len() as u32;
    types.ty().function([ValType::I32; 3], [ValType::I32]);
    types.ty().function([], []);
    let (mut functions, mut code) = (FunctionSection::new(), CodeSection::new());
    let mut empty = Function::new([]);
    empty.instructions().end();
    for _ in 0..padding {
        functions.function(own_type + 1);
        code.function(&empty);
    }
    let (mut exports, first) = (ExportSection::new(), own_type + padding);
    for (draft, number) in drafts.iter().zip(0..) {
        functions.function(own_type);
        code.function(&draft.finish(first + number));
        exports.export(&number.to_string(), ExportKind::Func, first + number);
    }

    let mut module = Module::new();
    module.section(&types).section(&imports).section(&functions).section(&exports).section(&code);
    module.finish()
}
