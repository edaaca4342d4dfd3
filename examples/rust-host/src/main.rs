//! Prints the value of the script that it is given. It knows nothing of the JIT.
use std::ffi::{c_void, CString};
use std::os::raw::{c_char, c_int};
use std::{env, process::ExitCode, slice};

type Runtime = *mut c_void;
type Context = *mut c_void;

#[repr(C)]
#[derive(Clone, Copy)]
struct Value {
    payload: u64,
    tag: i64,
}

const TAG_EXCEPTION: i64 = 6;
const EVAL_TYPE_GLOBAL: c_int = 0;

extern "C" {
    fn JS_NewRuntime() -> Runtime;
    fn JS_FreeRuntime(rt: Runtime);
    fn JS_NewContext(rt: Runtime) -> Context;
    fn JS_FreeContext(ctx: Context);
    fn JS_Eval(
        ctx: Context,
        text: *const c_char,
        len: usize,
        file: *const c_char,
        flags: c_int,
    ) -> Value;
    fn JS_GetException(ctx: Context) -> Value;
    fn JS_FreeValue(ctx: Context, value: Value);
    fn JS_ToCStringLen2(ctx: Context, len: &mut usize, value: Value, cesu8: bool) -> *const u8;
    fn JS_FreeCString(ctx: Context, text: *const u8);
}

/// Consumes the value.
unsafe fn into_text(ctx: Context, value: Value) -> Result<String, String> {
    let mut len = 0;
    let bytes = JS_ToCStringLen2(ctx, &mut len, value, false);
    JS_FreeValue(ctx, value);
    if bytes.is_null() {
        return Err("the value has no text".into());
    }
    let text = String::from_utf8_lossy(slice::from_raw_parts(bytes, len)).into_owned();
    JS_FreeCString(ctx, bytes);
    Ok(text)
}

fn evaluate(script: &str) -> Result<String, String> {
    let text = CString::new(script).map_err(|error| error.to_string())?;
    let name = CString::new("script").map_err(|error| error.to_string())?;
    // SAFETY: each pointer is checked when it is made, and is freed once, after its last use.
    unsafe {
        let rt = JS_NewRuntime();
        assert!(!rt.is_null(), "out of memory");
        let ctx = JS_NewContext(rt);
        assert!(!ctx.is_null(), "out of memory");
        let value = JS_Eval(
            ctx,
            text.as_ptr(),
            script.len(),
            name.as_ptr(),
            EVAL_TYPE_GLOBAL,
        );
        let result = match value.tag {
            TAG_EXCEPTION => into_text(ctx, JS_GetException(ctx)).and_then(Err),
            _ => into_text(ctx, value),
        };
        JS_FreeContext(ctx);
        JS_FreeRuntime(rt);
        result
    }
}

fn main() -> ExitCode {
    let script = env::args().nth(1).ok_or("usage: rust-host SCRIPT_TEXT");
    match script
        .map_err(String::from)
        .and_then(|text| evaluate(&text))
    {
        Ok(text) => {
            println!("{text}");
            ExitCode::SUCCESS
        }
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}
