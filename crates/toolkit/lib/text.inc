.ifndef TEXT_INC
TEXT_INC = 1

.include "vram.inc"

.global text_draw, text_copy, number_draw, picture_draw
.globalzp picture_width, picture_height     ; in tiles
.globalzp picture_base                      ; the tile at which the picture's CHR starts

; The 31 characters from $60, which the font lacks, and those that stand in for them. Only character
; constants show what .charmap has made of them in every version of ca65.
.define TEXT_MISSING   '`''a''b''c''d''e''f''g''h''i''j''k''l''m''n''o''p''q''r''s''t''u''v''w''x''y''z''{''|''}''~'
.define TEXT_STAND_INS '@''A''B''C''D''E''F''G''H''I''J''K''L''M''N''O''P''Q''R''S''T''U''V''W''X''Y''Z''[''\'']''^'

; Queues a string at a tile position. Carry is set if the queue is full. Lower case becomes capitals
; as it is assembled, except for characters that the game has given a .charmap.
.macro print column, row, string
    .local text, unmapped
    unmapped .set 0
    .repeat 31, i
        .if .mid(i, 1, {TEXT_MISSING}) = $60 + i
            unmapped .set unmapped | (1 << i)
            .charmap $60 + i, .mid(i, 1, {TEXT_STAND_INS})
        .endif
    .endrepeat
    .pushseg
    .rodata
text: .byte string, 0
    .popseg
    .repeat 31, i
        .if unmapped & (1 << i)
            .charmap $60 + i, $60 + i
        .endif
    .endrepeat
    vram_at column, row
    ldax #text
    jsr text_copy
.endmacro

.endif
