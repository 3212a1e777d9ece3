"""The child-sum cell of Tai, Socher and Manning (2015), equations 2 to 8."""

from torch import Tensor, nn


class ChildSumCell(nn.Module):
    """The states of one level's nodes, from their inputs and their children's states."""

    def __init__(self, input_size: int, memory: int) -> None:
        super().__init__()
        self.memory = memory
        self.word_gates = nn.Linear(input_size, 4 * memory)  # W and b, for i, o, u and f
        self.children_gates = nn.Linear(memory, 3 * memory, bias=False)  # U, for i, o and u
        self.child_forget = nn.Linear(memory, memory, bias=False)  # U, for f

    def forward(
        self, x: Tensor, child_h: Tensor, child_c: Tensor, parent: Tensor
    ) -> tuple[Tensor, Tensor]:
        """`x` has a row for each node. Child k belongs to the node in row `parent[k]`.

        A node's children lie together, in the order of their words. Leaves have none.
        """
        x_iou, x_f = self.word_gates(x).split([3 * self.memory, self.memory], dim=1)
        h_sum = child_h.new_zeros(len(x), self.memory).index_add(0, parent, child_h)
        i, o, u = (x_iou + self.children_gates(h_sum)).chunk(3, dim=1)
        f = (x_f.index_select(0, parent) + self.child_forget(child_h)).sigmoid()
        c = (i.sigmoid() * u.tanh()).index_add(0, parent, f * child_c)
        h = o.sigmoid() * c.tanh()
        return h, c
