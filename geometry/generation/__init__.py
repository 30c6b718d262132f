"""Problems of our own, each with its picture, its facts and its derived answer."""
