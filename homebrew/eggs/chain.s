; The game's rule on top of the library's chain: the egg that strikes a wall cracks, and hatches
; at home after its third crack or a wall of its own colour.

.include "game.inc"

.zeropage
eggs_left:   .res 1
struck_cell: .res 1         ; the home of the last egg to strike,
struck_byte: .res 1         ; and that cell as it was before the push

.rodata
; By direction of travel: the point of contact, from the egg's top left to the spark's.
contact_x: .lobytes 12, -4, 4, 4
contact_y: .lobytes 4, 4, 11, -4

.code

; Pushes the egg in cell X in direction A. Carry is set if nothing happens.
.proc chain_push
    jsr eggs_push
    bcs done
    jsr redraw
    play_effect push_sound
    clc
done:
    rts
.endproc

; Runs the chain for a frame, and returns its event in A. Call it before anything else takes from
; the VRAM queue: a cell that was refused would leave an egg missing or doubled.
.proc chain_update
    jsr eggs_update
    pha
    cmp #EGG_STRUCK
    bne :+
    jsr strike
    pla
    rts
:   cmp #EGG_PASSED
    bne :+
    play_effect pass_sound
    jmp done
:   cmp #EGG_HOME
    bne done
    jsr hatch_if_ready
done:
    jsr redraw
    pla
    rts
.endproc

.proc redraw
    ldx egg_landed
    jsr changed
    ldx egg_lifted
changed:
    cpx #EGG_NONE
    beq done
    jmp cell_draw
done:
    rts
.endproc

.proc strike
    type = scratch

    ldx egg_top
    lda egg_kind,x
    and #EGG_TYPE
    sta type
    ldy egg_home,x
    sty struck_cell
    ora egg_board,y
    sta struck_byte

    lda egg_obstacle
    cmp #HEDGE
    bne :+
    ldax #rustle_sound
    jmp sound_play_effect

:   ldy #RED_EGG
    cmp #RED_WALL
    beq coloured
    ldy #BLUE_EGG
    cmp #BLUE_WALL
    bne crack
coloured:
    tya
    eor type
    and #COLOUR
    bne crack
    lda type
    ora #CRACKS
    bne retype              ; always
crack:
    inc type
    lda type
retype:
    jsr eggs_retype

    lda egg_kind,x
    .repeat 4
        lsr a
    .endrepeat
    eor #1                  ; it has turned round already
    tay
    lda egg_x,x
    clc
    adc contact_x,y
    sta sprite_x
    lda egg_y,x
    clc
    adc contact_y,y
    sta sprite_y
    jsr effect_spark
    ldax #crack_sound
    jmp sound_play_effect
.endproc

.proc hatch_if_ready
    ldx egg_landed
    lda egg_board,x
    and #CRACKS
    cmp #CRACKS
    bne done
    lda egg_board,x
    tay
    and #TERRAIN
    cmp #NEST
    bne :+
    lda #SHELL
:   sta egg_board,x
    dec eggs_left
    txa
    jsr cell_to_sprite
    tya
    and #COLOUR
    lsr a
    lsr a
    tay
    dey
    tya
    jsr effect_hatch
    play_effect hatch_sound
done:
    rts
.endproc

; Draws the moving egg.
.proc chain_draw
    ldx egg_top
    bmi done
    lda egg_x,x
    sta sprite_x
    lda egg_y,x
    sta sprite_y
    lda egg_kind,x
    and #EGG_TYPE
    sec
    sbc #WHITE_EGG - BLOCK_EGGS
    jmp block_draw
done:
    rts
.endproc
