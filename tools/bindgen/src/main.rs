//! Usage: bindgen MODULE.wasm OUTPUT_FOLDER NAME

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder, name] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen MODULE.wasm OUTPUT_FOLDER NAME".into());
    };
    Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(std::env::var_os("KEEP_WASM_NAMES").is_none())
        .remove_producers_section(true)
        .generate(folder)?;
    Ok(())
}
