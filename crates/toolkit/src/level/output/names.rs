//! Names that are legal in C and in the assemblers.

use super::Format;
use crate::level::error::excerpt;
use crate::level::{Cause, Level, Result};

const C_WORDS: &str = "alignas alignof asm auto bool break case cdecl char const constexpr continue \
    default do double else enum extern false far fastcall float for fortran goto if inline int linux \
    long main near NULL nullptr register restrict return short signed sizeof static static_assert \
    struct switch thread_local true typedef typeof typeof_unqual union unix unsigned void volatile while \
    _Alignas _Alignof _Atomic _Bool _Complex _Generic _Noreturn _Pragma _Static_assert _Thread_local";

/// Registers, address sizes and instructions.
const ASSEMBLY_WORDS: &str = "a f s sp x y z adc and asl bcc bcs beq bit bmi bne bpl brk bvc bvs clc \
    cld cli clv cmp cpx cpy dec dex dey eor inc inx iny jmp jsr lda ldx ldy lsr nop ora pha php pla \
    plp rol ror rti rts sbc sec sed sei sta stx sty tax tay tsx txa txs tya";

/// asm6 and NESASM know their directives and functions without a dot.
const DIRECTIVE_WORDS: &str = "align bank base bin bss byte code data db dcb dcw defchr defined dh dl \
    ds dsb dsw dw else elseif ende endif endm endp endprocgroup endr enum equ error fail fillvalue \
    func hex high if ifdef ifndef incbin incchr include incsrc ineschr inesmap inesmir inesprg list \
    low macro mlist nolist nomlist opt org pad page pal proc procgroup rept rs rsset sizeof vram word zp";

/// The level's name in `format`: the one that it was given, or one made from its file's.
pub(super) fn of(level: &Level, format: Format) -> Result<String> {
    let Some(name) = &level.name else {
        return Ok(legal(
            &level.file.file_stem().unwrap_or_default().to_string_lossy(),
            format,
        ));
    };
    let suggested = legal(name, format);
    if suggested != *name {
        return Err(Cause::IllegalName {
            name: excerpt(name),
            suggested,
        }
        .in_file(&level.file));
    }
    Ok(suggested)
}

/// cc65 keeps 64 characters of a symbol, and NESASM fails on more than 30.
pub(super) fn longest_symbol(format: Format) -> usize {
    if format == Format::Nesasm { 30 } else { 64 }
}

fn legal(wanted: &str, format: Format) -> String {
    // Seven characters tell any two suffixes apart.
    let longest = longest_symbol(format) - 7;
    let mut name: String = wanted
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() { c } else { '_' })
        .collect();
    // C keeps `__x` for the compiler.
    let starts_well = match name.as_bytes() {
        [b'_', second, ..] => second.is_ascii_alphanumeric(),
        [first, ..] => first.is_ascii_alphabetic(),
        [] => false,
    };
    if !starts_well || is_reserved(&name, format) {
        name.insert_str(0, "level_");
    }
    name.truncate(longest);
    name
}

fn is_reserved(name: &str, format: Format) -> bool {
    let is_in = |words: &str| words.split(' ').any(|word| word.eq_ignore_ascii_case(name));
    match format {
        Format::C => C_WORDS.split(' ').any(|word| word == name),
        Format::Ca65 => is_in(ASSEMBLY_WORDS),
        Format::Asm6 | Format::Nesasm => is_in(ASSEMBLY_WORDS) || is_in(DIRECTIVE_WORDS),
        Format::Bin => false,
    }
}

/// The file's name without its folder, and with nothing that could end a comment.
pub(super) fn for_comment(level: &Level) -> String {
    let name = level.file.file_name().unwrap_or_default().to_string_lossy();
    let safe = |c: char| {
        if c.is_ascii_alphanumeric() || " .-".contains(c) {
            c
        } else {
            '_'
        }
    };
    name.chars().take(60).map(safe).collect()
}
