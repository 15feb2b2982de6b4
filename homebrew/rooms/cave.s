; The caves: loading one, changing its cells, and remembering the changes for the next visit.

.include "game.inc"

GEM_SLOTS = 8               ; in the status line

.zeropage
scene:         .res 1
gems_left:     .res 1       ; in this cave, counting those still inside crystals
caves_cleared: .res 1       ; a bit for each cave
glint_cell:    .res 1

.bss
; For each cell, two bits a cave: it has changed once (low nybble), and twice (high nybble).
changes: .res COLLISION_CELLS

.rodata
cave1:  .incbin "cave1.bin"
cave2:  .incbin "cave2.bin"
cave3:  .incbin "cave3.bin"
cave4:  .incbin "cave4.bin"
title:  .incbin "title.bin"
ending: .incbin "ending.bin"
cells:  .incbin "metatiles.bin"
CELL_IDS = (* - cells) / 5

solids:
    .res CELL_GEM + 1, 0
    .res CELL_IDS - CELL_GEM - 1, 1

.macro cave_colours floor, clay, clay_light, rock, rock_edge, rock_light, gem
    .byte BLACK, floor, clay, clay_light
    .byte BLACK, rock, rock_edge, rock_light
    .byte BLACK, floor, gem, $30
    .byte BLACK, BLACK, BLACK, BLACK        ; hides the top line: see align_background
    .byte BLACK, BLACK, $22, $36
    .byte BLACK, BLACK, $27, $30
    .byte BLACK, BLACK, $00, $10
    .byte BLACK, BLACK, $15, $35
.endmacro

amber:    cave_colours $07, $17, $27, $0C, $00, $10, $2C
emerald:  cave_colours $08, $18, $28, $0B, $1B, $3B, $2A
sapphire: cave_colours $0C, $1C, $2C, $02, $13, $23, $21
ruby:     cave_colours $06, $16, $26, $03, $00, $10, $24

name1: .byte "1 OLD ADIT", 0
name2: .byte "2 CART RUN", 0
name3: .byte "3 DARK LAKE", 0
name4: .byte "4 THE RUMBLE", 0

.define MAPS cave1, cave2, cave3, cave4, title, ending
.define COLOURS amber, emerald, sapphire, ruby, amber, amber
.define NAMES name1, name2, name3, name4
maps_low:     .lobytes MAPS
maps_high:    .hibytes MAPS
colours_low:  .lobytes COLOURS
colours_high: .hibytes COLOURS
names_low:    .lobytes NAMES
names_high:   .hibytes NAMES

changed_once:  .byte $01, $02, $04, $08, 0, 0
changed_twice: .byte $10, $20, $40, $80, 0, 0

; What a gem, clay, a crystal and a crate leave behind.
remains: .byte CELL_FLOOR, CELL_RUBBLE, CELL_GEM, CELL_RUBBLE
remains_of = remains - CELL_GEM

.code

.proc cave_forget_all
    lda #0
    sta caves_cleared
    ldx #COLLISION_CELLS
:   sta changes-1,x
    dex
    bne :-
    rts
.endproc

; Puts scene A, as it was last left, in the collision map and on the screen, which must be off.
.proc cave_load
    sta scene
    tay
    lda colours_low,y
    ldx colours_high,y
    jsr palette_load
    lda maps_low,y
    ldx maps_high,y
    jsr collision_load

    ldx #0
    stx gems_left
cell:
    ldy scene
    lda changed_once,y
    jsr redo_change
    ldy scene
    lda changed_twice,y
    jsr redo_change
    lda collision_map,x
    cmp #CELL_GEM
    beq gem
    cmp #CELL_CRYSTAL
    bne next
gem:
    inc gems_left
next:
    inx
    cpx #COLLISION_CELLS
    bne cell

    ldax #solids
    stax collision_solids
    ldax #cells
    stax metatiles
    ldax #collision_map
    jmp room_draw
.endproc

; Changes cell X in the map if bit A says that it was changed before.
.proc redo_change
    and changes,x
    beq :+
    ldy collision_map,x
    lda remains_of,y
    sta collision_map,x
:   rts
.endproc

; Takes the gem in cell X, or breaks the block there: in the map and on the screen, or neither.
; Out: carry set if the VRAM queue had no room
.proc cave_change_cell
    cell = scratch+8
    was  = scratch+9

    lda #ROOM_CELL_BYTES + 2 * VRAM_RUN_HEADER + GEM_SLOTS + 13
    jsr vram_reserve
    bcc :+
    rts

:   stx cell
    ldy scene
    lda changed_once,y
    and changes,x
    beq :+
    lda changed_twice,y
:   ora changed_once,y
    ora changes,x
    sta changes,x

    ldy collision_map,x
    sty was
    lda remains_of,y
    sta collision_map,x
    jsr room_set_cell

    lda cell
    jsr centre_of_cell
    lda was
    cmp #CELL_GEM
    beq gem
    lda #TILE_DEBRIS
    jsr sparks_burst
    ldax #effect_smash
    jmp finish

gem:
    lda #TILE_SPARKLE
    jsr sparks_burst
    dec gems_left
    jsr cave_draw_status
    ldax #effect_gem
    ldy gems_left
    bne finish
    ldy scene
    lda changed_once,y
    ora caves_cleared
    sta caves_cleared
    ldax #effect_cleared
finish:
    jsr sound_play_effect
    clc
    rts
.endproc

; Queues the cave's name, or the way on once it is empty, and its row of gems.
.proc cave_draw_status
    lda gems_left
    bne name
    print 8, 2, "PRESS START "
    jmp gems
name:
    vram_at 8, 2
    ldy scene
    lda names_low,y
    ldx names_high,y
    jsr text_copy

gems:
    vram_at 22, 2
    lda #GEM_SLOTS
    jsr vram_begin
    ldy #GEM_SLOTS
slot:
    dey
    lda #TILE_GEM
    cpy gems_left
    bcs :+
    lda #TILE_NO_GEM
:   sta vram_queue,x
    inx
    tya
    bne slot
    rts
.endproc

; Lets one gem or crystal after another twinkle.
.proc cave_draw_glint
    ldx glint_cell
    lda ticks
    and #$0F
    bne look
    ldy #COLLISION_CELLS / 4    ; a quarter of the cave at most, to bound the time
search:
    txa
    sec
    sbc #7                      ; reaches every cell, and seldom a neighbour next
    bcs :+
    adc #COLLISION_CELLS
:   tax
    jsr twinkles
    beq found
    dey
    bne search
found:
    stx glint_cell

look:
    jsr twinkles
    bne done
    txa
    jsr centre_of_cell
    txa
    sec
    sbc #6
    sta sprite_x
    tya
    sbc #8
    sta sprite_y
    lda ticks
    and #$0F
    lsr a
    lsr a
    clc
    adc #TILE_SPARKLE
    jmp sprite_draw
done:
    rts
.endproc

; Sets the zero flag if cell X holds a gem or a crystal.
.proc twinkles
    lda collision_map,x
    cmp #CELL_GEM
    beq :+
    cmp #CELL_CRYSTAL
:   rts
.endproc

; Turns the cell index in A into pixels in X and Y.
.proc centre_of_cell
    pha
    and #$F0
    ora #8
    tay
    pla
    .repeat 4
        asl a
    .endrepeat
    ora #8
    tax
    rts
.endproc
