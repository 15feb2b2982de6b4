/* Maps in ROM, a camera that scrolls over them, and the actors in them (scroll.inc). The build's
 * assets.h includes this, and names the project's maps, screens, frames and kinds. */
#ifndef NESTEGG_SCROLL_H
#define NESTEGG_SCROLL_H

#include "air.h"

/* Screens (scenery.s) */

/* Draws one of screens/, and chooses its colours for the next fade. The screen must be off. */
void __fastcall__ ne_screen_draw(const unsigned char *screen);

/* The map (world.s). Places are pixels from its top left corner. */

#define NE_CELL_SOLID     0x80
#define NE_CELL_PLATFORM  0x40 /* stops only what comes down on it */
#define NE_CELL_BREAKABLE 0x20
#define NE_CELL_HURTS     0x10
#define NE_CELL_TAG       0x0F

/* Opens one of maps/, with all of its cells whole and all of its objects waiting. */
void __fastcall__ ne_world_open(const unsigned char *map);
/* The id of the cell at a place: 0 if it is empty or outside the map, else its tile's plus 1. */
unsigned char __fastcall__ ne_world_cell(int x, int y);
/* Its NE_CELL_ traits. */
unsigned char __fastcall__ ne_world_traits(int x, int y);

/* Actors (actor.s, spawn.s) */

typedef struct {
    unsigned char kind;          /* its object's class, as a KIND_; 0 in a free slot */
    unsigned char flags;         /* XORed into its sprites' attributes; starts as its object's flips */
    unsigned char width, height;
    signed char dx, dy;          /* the next move */
    unsigned char hits;          /* NE_HIT_ flags: the sides stopped by the last move */
    ne_axis across, down;
    const ne_air_physics *physics;
    unsigned char input, jumped; /* as in an ne_body */
    unsigned char state, timer;  /* yours; they start at 0 */
    int x, y;
    unsigned mark;
    unsigned char fields[3];     /* its object's properties, by FIELD_ */
} ne_actor;

/* The slots, of which there are ACTORS. */
extern ne_actor ne_actors[];

/* Makes an actor of the first object of a kind, which then never starts by itself. Returns 0 if
 * the map has none. */
unsigned char __fastcall__ ne_actor_place(ne_actor *actor, unsigned char kind);
/* Frees every slot, and starts the actors in the camera's reach. Call it after ne_camera_start. */
void ne_actors_start(void);
/* Once a frame: stops the actors that the camera has left, and starts those that it has reached. */
void ne_actors_update(void);
/* Frees a slot for good: its object does not start again until ne_world_open. */
void __fastcall__ ne_actor_finish(ne_actor *actor);

/* Moves by dx, then dy, up to 15 pixels each, stopping at walls. Sets and returns actor->hits. */
unsigned char __fastcall__ ne_actor_move(ne_actor *actor);
/* Runs, jumps and falls for a frame by its input and physics, then moves. Returns actor->hits. */
unsigned char __fastcall__ ne_actor_step(ne_actor *actor);
/* 1 if they share a pixel, else 0. */
unsigned char __fastcall__ ne_actor_overlap(const ne_actor *one, const ne_actor *other);

/* The camera (camera.s, view.s) */

/* The place at the screen's top left corner. Only the calls below may change it. */
extern const int ne_camera_x, ne_camera_y;
/* How far the followed actor may stray from the middle; ne_camera_start makes it 16. */
extern unsigned char ne_camera_slack;
#pragma zpsym("ne_camera_x")
#pragma zpsym("ne_camera_y")
#pragma zpsym("ne_camera_slack")

/* The address of a tile of the status bar, whose rows are 0 to 2. */
#define NE_BAR_AT(column, row) (0x2400 + (row) * 32 + (column))

/* Draws the map around an actor, and chooses its colours for the next fade. The screen must be
 * off. */
void __fastcall__ ne_camera_start(const ne_actor *actor);
/* Once a frame, before other drawing: follows an actor, or moves by up to 8 pixels. They return 0,
 * and do not move, if the queue is too full for a new line of tiles. */
unsigned char __fastcall__ ne_camera_follow(const ne_actor *actor);
unsigned char __fastcall__ ne_camera_move(signed char pixels);
/* Destroys a breakable cell and draws what it becomes. Returns 0 if nothing has changed. */
unsigned char __fastcall__ ne_camera_destroy(int x, int y);
/* Shows the first nametable from its corner, with no bar, as for a menu after a map. */
void ne_camera_reset(void);

/* Takes the place of ne_sprites_begin: a status bar needs the first sprite. */
void ne_camera_sprites_begin(void);
/* Adds a frame from sprites/, standing on the middle of the actor's bottom edge. */
void __fastcall__ ne_actor_draw(const ne_actor *actor, const unsigned char *frame);

#endif
