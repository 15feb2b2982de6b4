; Actors that start as the camera reaches their objects, and stop once it has left them behind.
;
; An object's mark is set while its actor lives, and stays set after actor_finish. Two cursors walk
; the sorted objects, each on the last one before an edge of the camera's reach.
; Needs: bank, camera, world.

.include "bank.inc"
.include "scroll.inc"

START_MARGIN = 32           ; an actor starts this far off the screen,
STOP_MARGIN  = 64           ; and stops this far
SCREEN_SPAN  = 256

actor     = scratch+0
object    = scratch+2
near_edge = scratch+4
far_edge  = scratch+6

.zeropage
behind: .res 2
ahead:  .res 2

.macro advance pointer, bytes
    lda pointer
    clc
    adc #<(bytes)
    sta pointer
    lda pointer+1
    adc #>(bytes)
    sta pointer+1
.endmacro

; Sets N if the place along the map at an offset from a pointer is before an edge.
.macro compare_place pointer, offset, edge
    lda #offset
    clc
    adc world_along
    tay
    lda (pointer),y
    cmp edge
    iny
    lda (pointer),y
    sbc edge+1
.endmacro

.code

; Makes an actor of the first object of a kind, which then never starts by itself. It is how a
; hero gets from the map into a variable of the game's.
; In:       A/X = an Actor, Y = the kind
; Out:      carry set, and the actor unchanged, if the map has none
; Destroys: A, X, Y, scratch+0..+4
; Cycles:   60 for each object that it passes
.proc actor_place
    kind = scratch+4

    stax actor
    sty kind
    lda world + Map::bank
    jsr bank_visit
    ldax world + Map::objects
    stax object
    ldy #Object::kind
:   advance object, .sizeof(Object)
    lda (object),y
    sec
    beq done
    cmp kind
    bne :-
    jsr fill_actor
    clc
done:
    jmp bank_return
.endproc

; Frees every slot, and starts the actors that are in the camera's reach. Call it after
; camera_start.
; Destroys: A, X, Y, scratch+0..+7
; Cycles:   those of actors_update, and 200 for each object before the camera
.proc actors_start
    ldax #actors
    stax actor
:   lda #0
    tay
    sta (actor),y
    next_actor actor
    bcc :-
    ldax world + Map::objects
    stax behind
    stax ahead
    .assert * = actors_update, error, "must fall through"
.endproc

; Stops the actors that the camera has left, and starts those whose objects it has just reached. If
; no slot is free, an object waits for one. Call it once a frame.
; Destroys: A, X, Y, scratch+0..+7
; Cycles:   1600 for 8 slots, 200 for each actor that stops and 1,400 for each that starts
.proc actors_update
    lda #STOP_MARGIN
    jsr find_edges
    ldax #actors
    stax actor
slot:
    ldy #Actor::kind
    lda (actor),y
    beq keep
    compare_place actor, Actor::left, near_edge
    bmi stop
    compare_place actor, Actor::left, far_edge
    bmi keep
stop:
    ldax actor
    jsr actor_finish
    jsr find_mark_of_actor
    eor #$FF
    and world_marks,x
    sta world_marks,x
keep:
    next_actor actor
    bcc slot

    lda #START_MARGIN
    jsr find_edges
    lda world + Map::bank
    jsr bank_visit
    jsr move_far_cursor
    jsr move_near_cursor
    jmp bank_return
.endproc

; Frees an actor's slot for good: its object does not start again until world_open.
; In:       A/X = an Actor
; Destroys: A, Y, scratch+0..+1
; Cycles:   30
.proc actor_finish
    stax actor
    lda #0
    tay
    .assert Actor::kind = 0, error, "Y is the offset"
    sta (actor),y
    rts
.endproc

.proc move_far_cursor
back:
    compare_place ahead, Object::left, far_edge
    bmi on
    advance ahead, -.sizeof(Object)
    jmp back
on:
    compare_place ahead, .sizeof(Object) + Object::left, far_edge
    bpl done
    ldax ahead
    stax object
    advance object, .sizeof(Object)
    jsr start
    bcs done
    ldax object
    stax ahead
    jmp on
done:
    rts
.endproc

.proc move_near_cursor
on:
    compare_place behind, .sizeof(Object) + Object::left, near_edge
    bpl back
    advance behind, .sizeof(Object)
    jmp on
back:
    compare_place behind, Object::left, near_edge
    bmi done
    ldax behind
    stax object
    jsr start
    bcs done
    advance behind, -.sizeof(Object)
    jmp back
done:
    rts
.endproc

; Starts `object` if it is in reach and not marked. Carry is set if it must wait for a slot.
.proc start
    compare_place object, Object::left, near_edge
    bmi pass
    compare_place object, Object::left, far_edge
    bpl pass
    ldy #Object::mark + 1
    lda (object),y
    tax
    dey
    lda (object),y
    jsr world_find_mark
    and world_marks,x
    bne pass

    ldax #actors
    stax actor
:   ldy #Actor::kind
    lda (actor),y
    beq free
    next_actor actor
    bcc :-
    rts
free:
    jsr fill_actor
pass:
    clc
    rts
.endproc

; Makes `actor` of `object`, and sets its mark.
.proc fill_actor
    SHARED = Object::kind   ; the bytes that both have in the same order
    .assert Actor::left + SHARED = .sizeof(Actor), error, "they end an Actor"

    lda #0
    ldy #Actor::left - 1
:   sta (actor),y
    dey
    bpl :-
    .repeat SHARED, at
        ldy #at
        lda (object),y
        ldy #Actor::left + at
        sta (actor),y
    .endrepeat
    .repeat 4, at           ; kind, flags, width and height
        ldy #Object::kind + at
        lda (object),y
        ldy #Actor::kind + at
        sta (actor),y
    .endrepeat

    jsr find_mark_of_actor
    ora world_marks,x
    sta world_marks,x
    rts
.endproc

.proc find_mark_of_actor
    ldy #Actor::mark + 1
    lda (actor),y
    tax
    dey
    lda (actor),y
    jmp world_find_mark
.endproc

; Sets the edges to A pixels beyond each end of the screen.
.proc find_edges
    sta far_edge
    ldx world_along
    lda camera_x,x
    sec
    sbc far_edge
    sta near_edge
    lda camera_x+1,x
    sbc #0
    sta near_edge+1
    lda camera_x,x
    clc
    adc far_edge
    sta far_edge
    lda camera_x+1,x
    adc #>SCREEN_SPAN
    sta far_edge+1
    rts
.endproc
