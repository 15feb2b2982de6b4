; How everything handles. $0100 is a pixel a frame; motion.inc names the fields.

.include "game.inc"

GRAVITY    = $0080
JUMP_SPEED = $0A00
FALL_SPEED = $0A00

; The rabbit's jump is never cut short, so its release speed is its jump speed.
.macro rabbit_grip acceleration, friction
    .word acceleration, friction
    .word $0180, $02C0          ; walking, running
    .word GRAVITY, FALL_SPEED, JUMP_SPEED, JUMP_SPEED
.endmacro

.rodata

on_grass: rabbit_grip $0028, $0038
on_ice:   rabbit_grip $000A, $0005
in_air:   rabbit_grip $0020, $0010

beetle_physics:
    .word $0100, $0100, $0070, $0070
    .word GRAVITY, FALL_SPEED, 0, 0

snowball_physics:
    .word $0100, $0100, $0060, $0060
    .word GRAVITY / 2, FALL_SPEED, $0480, $0480
