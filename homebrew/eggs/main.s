; EGGS: the order of the screens.

.include "game.inc"

.zeropage
room: .res 1

.bss
room_stars: .res ROOMS      ; the best so far; 0 until the room is won

.code

.proc main
    jsr sound_init
title:
    jsr title_screen
next_room:
    jsr card_screen
again:
    jsr play_room
    jsr result_screen
    bcs again

    ; The title can start anywhere, so go round to whichever room is still to win.
    ldy #ROOMS
    ldx room
:   inx
    cpx #ROOMS
    bne :+
    ldx #0
:   stx room
    lda room_stars,x
    beq next_room
    dey
    bne :--
    jsr ending_screen
    jmp title
.endproc

every_nmi = sound_update

; Turns the screen on and fades in, with the sprites that have been listed.
.proc reveal
    jsr sprites_end
    jmp screen_fade_in
.endproc

; Shows the frame whose sprites have been listed, and starts the next.
.proc next_frame
    jsr sprites_end
    jsr frame_wait
    jsr pads_read
    jmp sprites_begin
.endproc
