; The screens of the climb, from noon to midnight: their cells, colours and names.

.include "game.inc"

.zeropage
scene: .res 1

.rodata
screen1: .incbin "screen1.bin"
screen2: .incbin "screen2.bin"
screen3: .incbin "screen3.bin"
screen4: .incbin "screen4.bin"
screen5: .incbin "screen5.bin"
screen6: .incbin "screen6.bin"
title:   .incbin "title.bin"
ending:  .incbin "ending.bin"
cells:   .incbin "metatiles.bin"

solids:
    .repeat (* - cells) / 5, id
        .byte id >= CELL_ICE
    .endrepeat

.macro hour sky, shadow, earth, turf, water, ice, far_shade, far, far_light
    .byte sky, shadow, earth, turf
    .byte sky, water, ice, $30
    .byte sky, far_shade, far, far_light
    .byte sky, BLACK, $27, $30
    .byte sky, BLACK, $25, $30
    .byte sky, BLACK, $27, $2A
    .byte sky, BLACK, $16, $37
    .byte sky, $01, $31, $30
.endmacro

noon:      hour $21, $07, $17, $29, $11, $31, $1C, $2C, $3C
afternoon: hour $22, $07, $17, $29, $12, $32, $13, $23, $33
sunset:    hour $26, $07, $17, $28, $05, $36, $05, $15, $36
dusk:      hour $04, $0F, $07, $32, $12, $31, $03, $13, $33
night:     hour $02, $0F, $07, $32, $11, $31, $12, $22, $32
midnight:  hour $01, $0F, $07, $1A, $11, $31, $02, $12, $32

name1: .byte "1 CLOVER HILL", 0
name2: .byte "2 THE BROOK", 0
name3: .byte "3 THORN CLIFF", 0
name4: .byte "4 FIRST FROST", 0
name5: .byte "5 THE GLACIER", 0
name6: .byte "6 THE SUMMIT", 0

.define MAPS screen1, screen2, screen3, screen4, screen5, screen6, title, ending
.define HOURS noon, afternoon, sunset, dusk, night, midnight, midnight, midnight
.define NAMES name1, name2, name3, name4, name5, name6
map_table:  .addr MAPS
hour_table: .addr HOURS
name_table: .addr NAMES

; Loads the scene's entry of a table into A/X.
.macro look_up table
    lda scene
    asl a
    tay
    lda table,y
    ldx table+1,y
.endmacro

.code

; Puts `scene` in the collision map and on the screen, which must be off.
.proc screen_load
    ldax #solids
    stax collision_solids
    look_up hour_table
    jsr palette_load
    look_up map_table
    jsr collision_load
    ldax #cells
    stax metatiles
    ldax #collision_map
    jmp room_draw
.endproc

; Queues the scene's name for vram_addr.
.proc screen_draw_name
    look_up name_table
    jmp text_copy
.endproc
