; C binding of the core modules.

.include "core.inc"

.import popa, popax, number_digits, centred_frames, centred_frames_end
.importzp ptr1, tmp1

.exportzp _ne_frame_count := frame_count, _ne_scroll_x := scroll_x, _ne_scroll_y := scroll_y
.exportzp _ne_pad_held := pad_held, _ne_pad_pressed := pad_pressed, _ne_metatiles := metatiles
.export _ne_game_won := game_won, _ne_frame_wait := frame_wait, _ne_pads_read := pads_read
.export _ne_screen_on := screen_on, _ne_screen_off := screen_off
.export _ne_screen_fade_in := screen_fade_in, _ne_screen_fade_out := screen_fade_out
.export _ne_sprites_begin := sprites_begin, _ne_sprites_end := sprites_end
.export _ne_palette_load := palette_load, _ne_vram_clear := vram_clear, _ne_room_draw := room_draw
.export _ne_sprite, _ne_metasprite, _ne_palette_show, _ne_room_set_cell, _ne_room_set_palette
.export _ne_vram_copy, _ne_text, _ne_text_copy, _ne_number

MOST_DIGITS = 5             ; of number_draw

.code

.proc _ne_sprite
    pha
    jsr pop_sprite
    pla
    jmp sprite_draw
.endproc

.proc _ne_metasprite
    pha
    jsr pop_sprite
    pla
    stax ptr1

    ; A frame from sprites/ has its origin in the middle, so it is mirrored within no width.
    lda sprite_width
    pha
    lda ptr1
    cmp #<centred_frames
    txa
    sbc #>centred_frames
    bcc draw
    lda ptr1
    cmp #<centred_frames_end
    txa
    sbc #>centred_frames_end
    bcs draw
    lda #0
    sta sprite_width
draw:
    lda ptr1
    jsr metasprite_draw
    pla
    sta sprite_width
    rts
.endproc

.proc _ne_palette_show
    jsr palette_show
    jmp was_queued
.endproc

.proc _ne_room_set_cell
    jsr pop_cell
    jsr room_set_cell
    jmp was_queued
.endproc

.proc _ne_room_set_palette
    jsr pop_cell
    jsr room_set_palette
    jmp was_queued
.endproc

.proc _ne_vram_copy
    jsr pop_word_and_address
    jsr vram_copy
    jmp was_queued
.endproc

.proc _ne_number
    jsr pop_word_and_address
    stax scratch
    tya
    jsr vram_begin
    bcs was_queued
zero:
    cpy #MOST_DIGITS + 1
    bcc digits
    lda #'0'
    sta vram_queue,x
    inx
    dey
    bne zero                ; always
digits:
    jsr number_digits
    jmp was_queued
.endproc

.proc _ne_text_copy
    jsr pop_address
    jsr text_copy
    jmp was_queued
.endproc

.proc _ne_text
    jsr pop_address
    jsr text_draw
    .assert * = was_queued, error, "must fall through"
.endproc

.proc was_queued
    ldax #0
    bcs :+
    lda #1
:   rts
.endproc

; Keeps X.
.proc pop_sprite
    jsr popa
    sta sprite_flags
    jsr popa
    sta sprite_y
    jsr popa
    sta sprite_x
    rts
.endproc

; Pops the cell into X. Keeps A.
.proc pop_cell
    pha
    jsr popa
    tax
    pla
    rts
.endproc

; Moves A to Y, then pops a word into A/X, and vram_addr.
.proc pop_word_and_address
    sta tmp1
    jsr popax
    jsr pop_address
    ldy tmp1
    rts
.endproc

; Pops vram_addr. Keeps A and X.
.proc pop_address
    stax ptr1
    jsr popax
    stax vram_addr
    ldax ptr1
    rts
.endproc
