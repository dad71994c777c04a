//! Where plans become machine code: on a thread of its own, so that the program needn't wait. The thread ends whenever it
//! has had nothing to do for a moment.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use goesc_jit::{Compiler, MachineCode, Plan, Runtime, Trampolines};

use super::heat::UnitId;

const STACK_BYTES: usize = 4 << 20;
const PATIENCE: Duration = Duration::from_millis(20);

pub enum Product {
    /// They come first.
    Trampolines(Trampolines<Vec<u8>>),
    /// `None` if the plan can't be compiled.
    Unit(UnitId, Option<MachineCode>),
}

pub struct Workshop {
    orders: Sender<(UnitId, Plan)>,
    products: Receiver<Product>,
    /// How many orders have yet to be collected.
    open: usize,
    bench: Arc<Mutex<Bench>>,
    in_background: bool,
    thread: Option<JoinHandle<()>>,
}

/// What belongs to whichever thread is compiling.
struct Bench {
    runtime: Runtime,
    /// It is made at the first order, unless the host has none.
    compiler: Option<Option<Compiler>>,
    orders: Receiver<(UnitId, Plan)>,
    products: Sender<Product>,
}

impl Bench {
    fn serve(bench: &Mutex<Bench>, patience: Duration) {
        let Bench { runtime, compiler, orders, products } = &mut *bench.lock().expect("the compiler doesn't panic");
        while let Ok((id, plan)) = orders.recv_timeout(patience) {
            let compiler = compiler.get_or_insert_with(|| {
                let mut compiler = Compiler::new(*runtime)?;
                products.send(Product::Trampolines(compiler.trampolines()?)).ok()?;
                Some(compiler)
            });
            let code = compiler.as_mut().and_then(|compiler| compiler.compile(&plan, id.0));
            if products.send(Product::Unit(id, code)).is_err() {
                return;
            }
        }
    }
}

impl Workshop {
    pub fn new(runtime: Runtime, in_background: bool) -> Workshop {
        let ((orders, queue), (finished, products)) = (channel(), channel());
        let bench = Arc::new(Mutex::new(Bench { runtime, compiler: None, orders: queue, products: finished }));
        Workshop { orders, products, open: 0, bench, in_background, thread: None }
    }

    pub fn order(&mut self, id: UnitId, plan: Plan) {
        self.orders.send((id, plan)).expect("the bench keeps the queue");
        self.open += 1;
    }

    pub fn open_orders(&self) -> usize {
        self.open
    }

    /// Also sees that the orders are being worked on. If the system refuses a thread, the caller's does the work.
    pub fn collect(&mut self) -> Option<Product> {
        if self.open == 0 {
            return None;
        }
        if self.thread.as_ref().is_none_or(JoinHandle::is_finished) {
            let bench = self.bench.clone();
            let spawn = || goesc_host::spawn_briefly(STACK_BYTES, move || Bench::serve(&bench, PATIENCE)).ok();
            self.thread = self.in_background.then(spawn).flatten();
            if self.thread.is_none() {
                Bench::serve(&self.bench, Duration::ZERO);
            }
        }
        let product = self.products.try_recv().ok()?;
        self.open -= usize::from(matches!(product, Product::Unit(..)));
        Some(product)
    }
}
