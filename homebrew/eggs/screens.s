; The title, the card before each room, the result after it, and the ending.

.include "game.inc"

CONFIRM       = BUTTON_A | BUTTON_START
DEMO_EGG      = CELL 4, 9
DEMO_PAUSE    = 50
CHEER_FRAMES  = 70
STAR_FRAMES   = 16
PARADE_CHICKS = 9
PARADE_FRAMES = 240

.zeropage
timer: .res 1
stars: .res 1               ; that the result has earned
shown: .res 1               ; how many of them have appeared
tune:  .res 2

.macro put_sprite left, top
    lda #left
    sta sprite_x
    lda #top
    sta sprite_y
.endmacro

.macro panel left, top, right, bottom
    lda #CELL left, top
    ldx #CELL right, bottom
    jsr panel_draw
.endmacro

; Queues the number in A.
.macro number column, row
    pha
    vram_at column, row
    pla
    jsr two_digits
.endmacro

.code

; Lets the player choose `room`, while the hen shows what a push does.
.proc title_screen
    ldax #title_cells
    jsr scene_load
    panel 3, 1, 12, 6
    jsr logo_draw
    print 9, 11, "HATCH THEM ALL"
    panel 4, 11, 11, 13
    print 11, 23, "PUSH START"
    print 10, 25, "< ROOM     >"
    play_tune title_tune
    lda #EGG_RIGHT
    sta hen_facing
    jsr title_draw
    jsr reveal

frame:
    jsr next_frame
    jsr chain_update
    cmp #EGG_IDLE
    bne :+
    jsr demonstrate
:   jsr choose_room
    jsr field_animate
    jsr title_draw
    lda pad_pressed
    and #CONFIRM
    beq frame
    jmp leave
.endproc

.proc title_draw
    jsr room_number
    number 18, 25
    jmp scene_draw
.endproc

.proc logo_draw
    lda #16
    sta picture_width
    lda #5
    sta picture_height
    lda #LOGO_TILE
    sta picture_base
    vram_at 8, 4
    ldax #logo_map
    jsr picture_draw
    .repeat 3, row          ; the two Gs share tiles, in red and in blue
        .repeat 4, column
            lda #1 + column / 2
            ldx #CELL 6 + column, 2 + row
            jsr room_set_palette
        .endrepeat
    .endrepeat
    rts
.endproc

; Pushes now and then, and lays the row afresh when it has all hatched.
.proc demonstrate
    inc timer
    lda timer
    cmp #DEMO_PAUSE
    bne done
    lda #0
    sta timer
    lda eggs_left
    beq :+
    jmp hen_push
:   ldx #DEMO_EGG
lay:
    lda title_cells,x
    sta egg_board,x
    and #EGG_TYPE
    beq :+
    inc eggs_left
    jsr cell_draw
:   inx
    txa
    and #$0F
    bne lay
done:
    rts
.endproc

.proc choose_room
    lda pad_pressed
    and #BUTTON_LEFT | BUTTON_RIGHT
    beq done
    ldx room
    cmp #BUTTON_LEFT
    beq back
    inx
    cpx #ROOMS
    bne chosen
    ldx #0
    beq chosen              ; always
back:
    dex
    bpl chosen
    ldx #ROOMS - 1
chosen:
    stx room
    play_effect select_sound
done:
    rts
.endproc

; The room's name and hint, and the controls. Starts and ends with the screen off.
.proc card_screen
    ldy room
    lda room_palette_low,y
    ldx room_palette_high,y
    jsr palette_load
    lda #0
    jsr vram_clear
    panel 1, 4, 14, 9
    print 5, 10, "ROOM            PAR"
    jsr room_number
    number 10, 10
    ldx room
    lda room_pars,x
    number 25, 10
    .repeat 3, line
        vram_at 4, 12 + line * 2 + (line > 0)
        lda #line * CARD_WIDTH
        jsr card_line
    .endrepeat
    print 5, 22, "A:PUSH  SELECT:RESTART"
    print 5, 24, "B:UNDO   START:HELP"
    jsr choose_tune
    jsr sprites_begin
    jsr card_draw
    jsr reveal
:   jsr next_frame
    jsr card_draw
    lda pad_pressed
    and #CONFIRM
    beq :-
    jmp leave
.endproc

; Queues the line that starts A bytes into the room's text.
.proc card_line
    ldy room
    ldx room_text_high,y
    clc
    adc room_text_low,y
    bcc :+
    inx
:   ldy #CARD_WIDTH
    jmp vram_copy
.endproc

; The hen walks along the top of the card, with a chick behind.
.proc card_draw
    put_sprite 128, 49
    jsr flap
    clc
    adc #1
    jsr hen_draw_pose
    put_sprite 110, 50
    jsr flap
    ora #BLOCK_CHICK
    jmp block_draw
.endproc

; Out: A = 0 or 1, changing every 8 frames.
.proc flap
    lda frame_count
    lsr a
    lsr a
    lsr a
    and #1
    rts
.endproc

; Starts the room's tune, unless it is playing.
.proc choose_tune
    ldy room
    ldax #garden_tune
    pha
    lda room_palette_low,y
    cmp #<night
    bne :+
    pla
    ldax #night_tune
    pha
:   pla
    cmp tune
    bne play
    cpx tune+1
    beq done
play:
    stax tune
    jmp sound_play_tune
done:
    rts
.endproc

; Cheers and gives stars. Ends with the screen off, and carry set to play the room again.
.proc result_screen
    play_tune cleared_jingle
    lda #0
    sta tune+1
    sta shown
    lda #CHEER_FRAMES
    sta timer
:   lda hen_cell
    jsr cell_to_sprite
    jsr cheer_draw
    jsr effects_draw
    jsr hud_update
    jsr next_frame
    dec timer
    bne :-

    jsr give_stars
    jsr sprites_end
    panel 3, 4, 11, 9
    jsr frame_wait
    print 9, 10, "ALL HATCHED!"
    print 8, 15, "PUSH    PAR"
    lda pushes
    number 13, 15
    ldx room
    lda room_pars,x
    number 20, 15
    print 8, 17, "A:NEXT B:AGAIN"

frame:
    jsr result_draw
    jsr next_frame
    inc timer
    lda timer
    and #STAR_FRAMES - 1
    bne :+
    lda shown
    cmp stars
    beq :+
    inc shown
    play_effect star_sound
:   lda pad_pressed
    and #CONFIRM | BUTTON_B
    beq frame
    cmp #BUTTON_B
    beq again
    jsr leave
    clc
    rts
again:
    jsr leave
    jsr choose_tune
    sec
    rts
.endproc

; Three at par, two within two pushes of it, else one.
.proc give_stars
    ldx room
    ldy #3
    lda pushes
    sec
    sbc room_pars,x
    beq :+
    dey
    cmp #3
    bcc :+
    dey
:   sty stars
    tya
    cmp room_stars,x
    bcc :+
    sta room_stars,x
:   rts
.endproc

.proc result_draw
    put_sprite 112, 49
    jsr cheer_draw
    .repeat 3, star
        put_sprite 92 + star * 20, 95
        lda #star
        cmp shown
        lda #BLOCK_STAR
        adc #0              ; BLOCK_NO_STAR if it is not shown
        jsr block_draw
    .endrepeat
    rts
.endproc

; The hen, jumping for joy at sprite_x, sprite_y.
.proc cheer_draw
    jsr flap
    beq :+
    dec sprite_y
    dec sprite_y
    lda #POSE_CHEER
    jmp hen_draw_pose
:   lda #POSE_FRONT
    jmp hen_draw_pose
.endproc

; The chicks flutter down round their mother, and then all is still until Start.
.proc ending_screen
    lda #1
    sta game_won
    ldax #ending_cells
    jsr scene_load
    panel 2, 1, 13, 6
    print 7, 4, "EVERY EGG HATCHED!"
    print 13, 7, "   /"
    lda #0
    ldx #ROOMS
    clc
:   adc room_stars-1,x
    dex
    bne :-
    number 14, 7
    lda #ROOMS * 3
    number 17, 7
    print 7, 10, "THANKS FOR PLAYING"
    play_tune ending_tune
    lda #PARADE_FRAMES
    sta timer
    jsr ending_draw
    jsr reveal
frame:
    jsr next_frame
    lda timer
    beq :+
    dec timer
:   jsr ending_draw
    lda timer
    bne frame
    lda pad_pressed
    and #BUTTON_START
    beq frame
    jmp leave
.endproc

.proc ending_draw
    chick = scratch+8

    put_sprite 90, 51
    lda #BLOCK_STAR
    jsr block_draw
    put_sprite 120, 144
    lda #POSE_CHEER
    jsr hen_draw_pose

    lda #PARADE_CHICKS - 1
    sta chick
next:
    ldx chick
    lda parade_x,x
    sta sprite_x
    lda timer               ; each has its own height still to fall
    sec
    sbc parade_early,x
    bcs :+
    lda #0
:   tay
    eor #$FF
    sec
    adc parade_y,x
    bcc skip
    beq skip
    sta sprite_y
    tya
    lsr a
    lsr a
    and #1
    ora #BLOCK_CHICK
    jsr block_draw
skip:
    dec chick
    bpl next
    rts
.endproc

; Draws the scene at A/X by day, with no sprites yet.
.proc scene_load
    jsr field_load
    jsr field_draw
    jsr effects_clear
    ldax #day
    jsr palette_load
    jmp sprites_begin
.endproc

.proc leave
    play_effect select_sound
    jmp screen_fade_out
.endproc

; Out: A = the room as players count.
.proc room_number
    ldx room
    inx
    txa
    rts
.endproc

.rodata
; No more than four stand on one line, which is all the sprites that a line can show.
parade_x:     .byte  96, 144,  76, 164, 104, 136,  84, 120, 156
parade_y:     .byte 128, 128, 146, 146, 164, 164, 182, 184, 182
parade_early: .byte   0,  12,  24,  36,  48,  60,  20,  56,  40
