import unittest


class TinyModel(unittest.TestCase):
    def test_size(self):
        self.assertEqual(len([0.5, 0.25]), 2)
