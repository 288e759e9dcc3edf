  // Parameter checks. A wrong value stops elaboration at a missing module whose name says why.
