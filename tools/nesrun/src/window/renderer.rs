//! Draws a scene with SDL's renderer: on the GPU with vsync, or else in software.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Error, Result};
use sdl2::pixels::{Color, PixelFormatEnum};
use sdl2::render::{BlendMode, ScaleMode, Texture, TextureCreator, WindowCanvas};
use sdl2::video::{Window, WindowContext};

use crate::player::canvas::Canvas;
use crate::player::scene::{Picture, Rect, Scene, Shape};

/// SDL's name for `0x00RRGGBB` in a native `u32`.
const XRGB: PixelFormatEnum = PixelFormatEnum::RGB888;
/// Smoothing a wider picture in software takes too long, and its uneven columns are hard to see.
const WIDEST_SMOOTHED_IN_SOFTWARE: u32 = 1200;

type Creator = TextureCreator<WindowContext>;

#[derive(Default)]
struct Textures<'a> {
    picture: Option<Texture<'a>>,
    /// The picture at the next whole multiple of its size.
    enlarged: Option<Texture<'a>>,
    /// By the canvas's address, which the `Rc` keeps from being used again.
    shapes: HashMap<*const Canvas, (Rc<Canvas>, Texture<'a>)>,
}

self_cell::self_cell!(
    struct OwnedTextures {
        owner: Creator,
        #[covariant]
        dependent: Textures,
    }
);

pub(super) struct Renderer {
    textures: OwnedTextures,
    target: WindowCanvas,
    is_software: bool,
}

/// Without a GPU, Linux emulates OpenGL, which is over ten times slower than SDL's own software.
/// The variable `SDL_RENDER_DRIVER` overrides this.
pub(super) fn choose_driver() {
    let mut devices = Path::new("/dev/dri")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    let has_gpu = devices
        .any(|device| device.file_name().as_encoded_bytes().starts_with(b"render"))
        || ["/dev/nvidiactl", "/dev/dxg"]
            .iter()
            .any(|device| Path::new(device).exists());
    if cfg!(target_os = "linux") && !has_gpu {
        sdl2::hint::set("SDL_RENDER_DRIVER", "software");
    }
}

impl Renderer {
    pub(super) fn new(window: Window) -> Result<Self> {
        // Software gets no vsync, because SDL would only imitate it with a timer.
        let wants_gpu = sdl2::hint::get("SDL_RENDER_DRIVER").as_deref() != Some("software");
        let on_gpu = wants_gpu.then(|| {
            window
                .clone()
                .into_canvas()
                .accelerated()
                .present_vsync()
                .build()
        });
        let target = match on_gpu {
            Some(Ok(target)) => target,
            Some(Err(_)) | None => window.into_canvas().software().build()?,
        };
        let driver = target.info().name;
        log::debug!("drawing with {driver}");
        Ok(Self {
            textures: OwnedTextures::new(target.texture_creator(), |_| Textures::default()),
            is_software: driver == "software",
            target,
        })
    }

    pub(super) fn window(&self) -> &Window {
        self.target.window()
    }

    pub(super) fn window_mut(&mut self) -> &mut Window {
        self.target.window_mut()
    }

    pub(super) fn has_vsync(&self) -> bool {
        !self.is_software
    }

    /// In pixels, of which a high-density display has several to each of the window's units.
    pub(super) fn size(&self) -> (u32, u32) {
        let size = self.target.output_size();
        size.unwrap_or_else(|_| self.window().size())
    }

    /// Call when the GPU has been reset, which loses them.
    pub(super) fn forget_textures(&mut self) {
        self.textures
            .with_dependent_mut(|_, textures| *textures = Textures::default());
    }

    pub(super) fn draw(&mut self, scene: &Scene) -> Result<()> {
        let target = &mut self.target;
        target.set_draw_color(Color::BLACK);
        target.clear();
        self.textures.with_dependent_mut(|creator, textures| {
            if let Some(picture) = &scene.picture {
                let smooths =
                    !self.is_software || picture.place.width <= WIDEST_SMOOTHED_IN_SOFTWARE;
                textures.draw_picture(creator, target, picture, smooths)?;
            }
            textures.draw_shapes(creator, target, &scene.shapes)
        })?;
        target.present();
        Ok(())
    }
}

impl<'a> Textures<'a> {
    /// A picture that is not a whole multiple of its canvas is enlarged to the next one, and then
    /// smoothly reduced. So it stays sharp, and its rows and columns look even.
    fn draw_picture(
        &mut self,
        creator: &'a Creator,
        target: &mut WindowCanvas,
        Picture { canvas, place }: &Picture,
        smooths: bool,
    ) -> Result<()> {
        let (width, height) = size_of_canvas(canvas);
        let source = of_size(&mut self.picture, (width, height), || {
            Ok(creator.create_texture_streaming(XRGB, width, height)?)
        })?;
        upload(canvas, source)?;
        source.set_scale_mode(ScaleMode::Nearest);
        let whole = (
            place.width.next_multiple_of(width),
            place.height.next_multiple_of(height),
        );
        if whole == (place.width, place.height) || !smooths || !target.render_target_supported() {
            return target
                .copy(source, None, to_sdl(*place))
                .map_err(Error::msg);
        }
        let enlarged = of_size(&mut self.enlarged, whole, || {
            Ok(creator.create_texture_target(XRGB, whole.0, whole.1)?)
        })?;
        let mut copied = Ok(());
        target.with_texture_canvas(enlarged, |target| copied = target.copy(source, None, None))?;
        copied.map_err(Error::msg)?;
        enlarged.set_scale_mode(ScaleMode::Linear);
        target
            .copy(enlarged, None, to_sdl(*place))
            .map_err(Error::msg)
    }

    fn draw_shapes(
        &mut self,
        creator: &'a Creator,
        target: &mut WindowCanvas,
        shapes: &[Shape],
    ) -> Result<()> {
        // Nobody else has these canvases any more, so they will not be drawn again.
        self.shapes
            .retain(|_, (canvas, _)| Rc::strong_count(canvas) > 1);
        for shape in shapes {
            match shape {
                Shape::Fill(place, colour) => {
                    let [alpha, red, green, blue] = colour.to_be_bytes();
                    target.set_blend_mode(match alpha {
                        u8::MAX => BlendMode::None,
                        _ => BlendMode::Blend,
                    });
                    target.set_draw_color((red, green, blue, alpha));
                    target.fill_rect(to_sdl(*place))
                }
                Shape::Stencil(canvas, place, colour) => {
                    let [alpha, red, green, blue] = colour.to_be_bytes();
                    let texture = self.cached(creator, canvas, PixelFormatEnum::ARGB8888)?;
                    texture.set_blend_mode(BlendMode::Blend);
                    texture.set_color_mod(red, green, blue);
                    texture.set_alpha_mod(alpha);
                    target.copy(texture, None, to_sdl(*place))
                }
                Shape::Thumbnail(canvas, place) => {
                    let texture = self.cached(creator, canvas, XRGB)?;
                    texture.set_scale_mode(match place.width % canvas.width as u32 {
                        0 => ScaleMode::Nearest,
                        _ => ScaleMode::Linear,
                    });
                    target.copy(texture, None, to_sdl(*place))
                }
            }
            .map_err(Error::msg)?;
        }
        Ok(())
    }

    fn cached(
        &mut self,
        creator: &'a Creator,
        canvas: &Rc<Canvas>,
        format: PixelFormatEnum,
    ) -> Result<&mut Texture<'a>> {
        let (_, texture) = match self.shapes.entry(Rc::as_ptr(canvas)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let (width, height) = size_of_canvas(canvas);
                let mut texture = creator.create_texture_static(format, width, height)?;
                upload(canvas, &mut texture)?;
                entry.insert((Rc::clone(canvas), texture))
            }
        };
        Ok(texture)
    }
}

/// The texture in `slot`, which is made anew if its size differs.
fn of_size<'s, 'a>(
    slot: &'s mut Option<Texture<'a>>,
    size: (u32, u32),
    make: impl FnOnce() -> Result<Texture<'a>>,
) -> Result<&'s mut Texture<'a>> {
    let texture = match slot.take() {
        Some(texture) if (texture.query().width, texture.query().height) == size => texture,
        _ => make()?,
    };
    Ok(slot.insert(texture))
}

fn size_of_canvas(canvas: &Canvas) -> (u32, u32) {
    (canvas.width as u32, canvas.height() as u32)
}

fn upload(canvas: &Canvas, texture: &mut Texture) -> Result<()> {
    let pitch = canvas.width * size_of::<u32>();
    Ok(texture.update(None, bytemuck::cast_slice(&canvas.pixels), pitch)?)
}

fn to_sdl(rect: Rect) -> sdl2::rect::Rect {
    sdl2::rect::Rect::new(rect.x, rect.y, rect.width, rect.height)
}
