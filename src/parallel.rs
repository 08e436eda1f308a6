//! Work spread over all cores. In wasm it runs on the calling thread.

use std::sync::{Arc, LazyLock};

use rayon::prelude::*;

/// The networks run in this pool too. A thread that waited on a second pool would keep starting new images meanwhile.
pub(crate) static POOL: LazyLock<Arc<rten::ThreadPool>> =
    LazyLock::new(|| Arc::new(rten::ThreadPool::with_num_threads(0)));

/// Applies `work` to every item, and returns the results in the items' order.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    POOL.run(|| items.par_iter().map(work).collect())
}
