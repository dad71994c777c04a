//! Where plans become machine code: on a thread of its own, so that the program needn't wait.

use std::sync::mpsc::{Receiver, Sender, channel};

use goesc_jit::{Compiler, MachineCode, Plan, Runtime, Trampolines};

use super::heat::UnitId;

const STACK_BYTES: usize = 8 << 20;

pub enum Product {
    /// They come first.
    Trampolines(Trampolines<Vec<u8>>),
    Unit(UnitId, MachineCode),
}

pub struct Workshop {
    worker: Worker,
    products: Receiver<Product>,
}

enum Worker {
    Here(Option<Box<Bench>>),
    /// The thread ends when this is dropped.
    InBackground(Sender<(UnitId, Plan)>),
}

struct Bench {
    compiler: Compiler,
    products: Sender<Product>,
}

impl Bench {
    fn new(runtime: Runtime, products: Sender<Product>) -> Option<Box<Bench>> {
        let mut compiler = Compiler::new(runtime)?;
        products.send(Product::Trampolines(compiler.trampolines()?)).ok()?;
        Some(Box::new(Bench { compiler, products }))
    }

    fn make(&mut self, id: UnitId, plan: &Plan) {
        if let Some(code) = self.compiler.compile(plan, id.0) {
            // The run may have ended.
            let _ = self.products.send(Product::Unit(id, code));
        }
    }
}

impl Workshop {
    /// If the system refuses a thread, the caller's does the work.
    pub fn open(runtime: Runtime, in_background: bool) -> Workshop {
        let ((sender, products), (orders, queue)) = (channel(), channel());
        let from_thread = sender.clone();
        let serve = move || {
            if let Some(mut bench) = Bench::new(runtime, from_thread) {
                queue.iter().for_each(|(id, plan)| bench.make(id, &plan));
            }
        };
        let has_thread = in_background && goesc_host::spawn_without_signals(STACK_BYTES, serve).is_ok();
        Workshop {
            worker: if has_thread { Worker::InBackground(orders) } else { Worker::Here(Bench::new(runtime, sender)) },
            products,
        }
    }

    /// A plan that can't be compiled gets no answer.
    pub fn order(&mut self, id: UnitId, plan: Plan) {
        match &mut self.worker {
            Worker::Here(bench) => bench.iter_mut().for_each(|bench| bench.make(id, &plan)),
            Worker::InBackground(orders) => _ = orders.send((id, plan)),
        }
    }

    pub fn collect(&mut self) -> Option<Product> {
        self.products.try_recv().ok()
    }
}
